// A log's events do not run the clauses for dtq's own probes.
// run: printf 'op,n\nBEGIN,1\nERROR,2\nEND,3\n' | dtq -q -s reserved_names.d -r -
BEGIN, ERROR, END { printf("own %s\n", probename); }
event:::ERROR { printf("logged %d\n", args->n); }
// stdout: own BEGIN
// stdout: logged 2
// stdout: own END
// stdout:
