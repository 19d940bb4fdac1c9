// Several scripts make one program, in the order of the command line.
// run: dtq -q -n 'BEGIN { n = 1; }' -s several_scripts.d -n 'BEGIN { trace(n); exit(0); }'
BEGIN { n += 10; }
// stdout: 11
