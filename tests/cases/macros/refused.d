// A missing argument is an error, and so is an unused one unless argref is set.
// run: dtq -q -x argref -n 'BEGIN { trace($1); exit(0); }' 1 2
// run: dtq -q -n 'BEGIN { trace($1); exit(0); }' 1 2
// run: dtq -q -n 'BEGIN { trace($2); exit(0); }' 1
// run: dtq -q -n 'BEGIN { trace($traget); exit(0); }'
// run: dtq -q -n 'BEGIN { trace($target); exit(0); }'
// stdout: 1
// stderr: dtq: error: the script does not use the argument `2` ($2); to read it as a trace, put -r before it
// stderr: <command line>:1:15: error: macro argument $2 was not given
// stderr:     1 | BEGIN { trace($2); exit(0); }
// stderr:       |               ^~
// stderr:       = give it after the script on the command line, or set `#pragma D option defaultargs`
// stderr: <command line>:1:15: error: there is no macro `$traget`
// stderr:     1 | BEGIN { trace($traget); exit(0); }
// stderr:       |               ^~~~~~~
// stderr:       = did you mean `$target`?
// stderr: <command line>:1:15: error: there is no target process for $target to name
// stderr:     1 | BEGIN { trace($target); exit(0); }
// stderr:       |               ^~~~~~~
// stderr:       = give one with --target PID
// status: 1
