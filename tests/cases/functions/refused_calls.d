// A call is checked against the function's prototype.
// run: dtq -n 'BEGIN { x = strlne("a"); }'
// run: dtq -n 'BEGIN { x = strlen(); }'
// run: dtq -n 'BEGIN { x = substr("a", 1, 2, 3); }'
// run: dtq -n 'BEGIN { x = strlen(arg0); }'
// run: dtq -n 'BEGIN { exit("done"); }'
// run: dtq -n 'BEGIN { x = printf("a"); }'
// run: dtq -n 'BEGIN { x = rand; }'
// run: dtq -n 'BEGIN { tracemem(alloca(8), arg0); }'
// run: dtq -n 'BEGIN { x = recorded("colour"); }'
// stderr: <command line>:1:13: error: there is no function `strlne`
// stderr:     1 | BEGIN { x = strlne("a"); }
// stderr:       |             ^~~~~~
// stderr:       = did you mean `strlen`?
// stderr: <command line>:1:13: error: strlen() takes 1 argument, not 0
// stderr:     1 | BEGIN { x = strlen(); }
// stderr:       |             ^~~~~~~~
// stderr:       = size_t strlen(string text)
// stderr: <command line>:1:13: error: substr() takes at most 3 arguments, not 4
// stderr:     1 | BEGIN { x = substr("a", 1, 2, 3); }
// stderr:       |             ^~~~~~~~~~~~~~~~~~~~
// stderr:       = string substr(string text, int start, [int length])
// stderr: <command line>:1:20: error: the `text` of strlen() must be `string`, not `int64_t`
// stderr:     1 | BEGIN { x = strlen(arg0); }
// stderr:       |                    ^~~~
// stderr:       = copyinstr() gives the string at an address
// stderr: <command line>:1:14: error: the `status` of exit() must be `int`, not `string`
// stderr:     1 | BEGIN { exit("done"); }
// stderr:       |              ^~~~~~
// stderr:       = void exit(int status)
// stderr: <command line>:1:13: error: this has no value
// stderr:     1 | BEGIN { x = printf("a"); }
// stderr:       |             ^~~~~~~~~~~
// stderr:       = write it as a statement of its own
// stderr: <command line>:1:13: error: `rand` is a function
// stderr:     1 | BEGIN { x = rand; }
// stderr:       |             ^~~~
// stderr:       = call it: `rand(...)`
// stderr: <command line>:1:29: error: the number of bytes must be an integer constant
// stderr:     1 | BEGIN { tracemem(alloca(8), arg0); }
// stderr:       |                             ^~~~
// stderr: <command line>:1:22: error: recorded() takes the name of a fact, as a string literal
// stderr:     1 | BEGIN { x = recorded("colour"); }
// stderr:       |                      ^~~~~~~~
// stderr:       = they are "timestamp", "walltimestamp", "vtimestamp", "cpu", "ppid", "uid", "gid", "memory", "stack", "ustack", "lgrp", "chip", fields such as "args->name", and probes such as "io:::start"
// status: 1
