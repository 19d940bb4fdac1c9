// raise() and stop() need -w, and are refused on a recording even with it.
// run: dtq -e -n 'BEGIN { stop(); }'
// run: dtq -e -w -n 'syscall:::entry { raise(0); }' -r ../../traces/shell.strace
// run: dtq -e -w -n 'syscall:::entry { stop(); }' -r ../../traces/shell.strace
// stderr: <command line>:1:9: error: stop() is destructive
// stderr:     1 | BEGIN { stop(); }
// stderr:       |         ^~~~~~
// stderr:       = allow it with -w
// stderr: <command line>:1:19: error: raise() cannot act on a recording, whose processes have moved on
// stderr:     1 | syscall:::entry { raise(0); }
// stderr:       |                   ^~~~~~~~
// stderr: <command line>:1:19: error: stop() cannot act on a recording, whose processes have moved on
// stderr:     1 | syscall:::entry { stop(); }
// stderr:       |                   ^~~~~~
// status: 1
