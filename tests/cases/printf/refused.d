// A format is checked against its arguments when the script is compiled.
// run: dtq -n 'BEGIN { printf("%d", "a"); }'
// run: dtq -n 'BEGIN { printf("%s", arg0); }'
// run: dtq -n 'BEGIN { printf("%f", "1"); }'
// run: dtq -n 'BEGIN { printf("%d %d", 1); }'
// run: dtq -n 'BEGIN { printf("%d", 1, 2); }'
// run: dtq -n 'BEGIN { printf("%*d", "a", 1); }'
// run: dtq -n 'BEGIN { printf("%v", 1); }'
// run: dtq -n 'BEGIN { printf("100%"); }'
// run: dtq -n 'BEGIN { printf("%1$d", 1); }'
// run: dtq -n 'BEGIN { printf("%@d", 1); }'
// run: dtq -n 'BEGIN { printf(execname); }'
// stderr: <command line>:1:22: error: %d takes an integer, not `string`
// stderr:     1 | BEGIN { printf("%d", "a"); }
// stderr:       |                      ^~~
// stderr:       = use %s
// stderr: <command line>:1:22: error: %s takes a string, not `int64_t`
// stderr:     1 | BEGIN { printf("%s", arg0); }
// stderr:       |                      ^~~~
// stderr:       = use %d, or copyinstr() for the string at an address
// stderr: <command line>:1:22: error: %f takes a number, not `string`
// stderr:     1 | BEGIN { printf("%f", "1"); }
// stderr:       |                      ^~~
// stderr:       = use %s
// stderr: <command line>:1:16: error: no argument is left for %d
// stderr:     1 | BEGIN { printf("%d %d", 1); }
// stderr:       |                ^~~~~~~
// stderr: <command line>:1:25: error: the format takes only 1 argument
// stderr:     1 | BEGIN { printf("%d", 1, 2); }
// stderr:       |                         ^
// stderr: <command line>:1:23: error: the argument for a `*` must be an integer
// stderr:     1 | BEGIN { printf("%*d", "a", 1); }
// stderr:       |                       ^~~
// stderr: <command line>:1:16: error: conversion 1 of the format cannot go on with `v`
// stderr:     1 | BEGIN { printf("%v", 1); }
// stderr:       |                ^~~~
// stderr: <command line>:1:16: error: conversion 1 of the format is not finished; write %% for a percent sign
// stderr:     1 | BEGIN { printf("100%"); }
// stderr:       |                ^~~~~~
// stderr: <command line>:1:16: error: conversion 1 of the format picks its argument by position, which D does not allow
// stderr:     1 | BEGIN { printf("%1$d", 1); }
// stderr:       |                ^~~~~~
// stderr: <command line>:1:16: error: only printa() can show an aggregation with `%@`
// stderr:     1 | BEGIN { printf("%@d", 1); }
// stderr:       |                ^~~~~
// stderr: <command line>:1:16: error: a format must be a string literal
// stderr:     1 | BEGIN { printf(execname); }
// stderr:       |                ^~~~~~~~
// stderr:       = print a string with "%s"
// status: 1
