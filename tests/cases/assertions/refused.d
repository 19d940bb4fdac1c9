// run: dtq -qn 'BEGIN { assert(); }'
// run: dtq -qn 'BEGIN { assert(execname); }'
// run: dtq -qn 'BEGIN { assert(1, "%s", 1); }'
// run: dtq -qn 'BEGIN { assert = 1; aggval = 2; percentile = 3; distinct = 4; for = 5; trace(assert + aggval + percentile + distinct + for); exit(0); }'
// stdout: 15
// stderr: <command line>:1:9: error: assert() takes at least 1 argument, not 0
// stderr:     1 | BEGIN { assert(); }
// stderr:       |         ^~~~~~~~
// stderr:       = void assert(int condition, [string format, ...])
// stderr: <command line>:1:16: error: an assertion's condition must be an integer or a pointer, not `string`
// stderr:     1 | BEGIN { assert(execname); }
// stderr:       |                ^~~~~~~~
// stderr:       = compare the string with NULL or ""
// stderr: <command line>:1:25: error: %s takes a string, not `int`
// stderr:     1 | BEGIN { assert(1, "%s", 1); }
// stderr:       |                         ^
// stderr:       = use %d, or copyinstr() for the string at an address
