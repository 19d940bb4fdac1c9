// A change to a string that could not be kept is refused or is a fault, and a cut literal is told of.
// run: dtq -qn 'BEGIN { i = 0; a[0] = "abc"; a[i++][0] = 65; }'
// run: dtq -qn 'BEGIN { s = "abc"; s[0]++; }'
// run: dtq -qn 'BEGIN { s = ""; s[1] = 98; } BEGIN { exit(0); }'
// run: dtq -q -x strsize=4 -n 'inline string f = "long %s\n"; BEGIN { printf(f, "abcdef"); exit(0); }'
// stdout:
// stdout: long abcd
// stdout:
// stderr: <command line>:1:30: error: this must not assign while it selects the string to change
// stderr:     1 | BEGIN { i = 0; a[0] = "abc"; a[i++][0] = 65; }
// stderr:       |                              ^~~~~~
// stderr:       = compute the key in a statement of its own
// stderr: <command line>:1:20: error: a string's character can be changed only with `=`
// stderr:     1 | BEGIN { s = "abc"; s[0]++; }
// stderr:       |                    ^~~~
// stderr: dtq: error: <command line>:1:17: in dtrace:::BEGIN: index out of bounds (1): that is past the end of the string
// stderr: <command line>:1:50: warning: this string is cut to 4 bytes
// stderr:     1 | inline string f = "long %s\n"; BEGIN { printf(f, "abcdef"); exit(0); }
// stderr:       |                                                  ^~~~~~~~
// stderr:       = raise that with -x strsize
