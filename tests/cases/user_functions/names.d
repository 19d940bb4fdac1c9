// Each file calls its own function, and a variable may have a function's name.
// run: dtq -qs names.d -n 'function int which() { return 2; } BEGIN { trace(which()); which = 3; trace(which); exit(0); }'
// run: dtq -qs names.d -n 'BEGIN { trace(which()); exit(0); }'
// run: dtq -qs names.d -n 'function int which() { return 2; }' -n 'BEGIN { trace(which()); }'
function int which() { return 1; }

BEGIN { trace(which()); }
// stdout: 123
// stdout: 11
// stderr: <command line>:1:15: error: names.d and <command line> both define `which`
// stderr:     1 | BEGIN { trace(which()); }
// stderr:       |               ^~~~~
// status: 1
