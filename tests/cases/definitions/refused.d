// Inlines and translators are checked where they are defined and where they are used.
// run: dtq -n 'inline int A = "text";'
// run: dtq -n 'inline int A = A + 1;'
// run: dtq -n 'inline int A = 1; BEGIN { A = 2; }'
// run: dtq -n 'inline int f[int x] = x; BEGIN { trace(f[1, 2]); }'
// run: dtq -n 'translator int < int x > { };'
// run: check() { dtq -n 'struct s { int a, b; }; translator struct s < int x > { a = x; };' -n "$1"; }
// run: check 'translator struct s < int y > { b = y; };'
// run: check 'translator struct s < char *y > { c = 1; };'
// run: check 'BEGIN { trace(xlate <struct s> (1).b); }'
// run: check 'BEGIN { trace(xlate <struct s> ("one").a); }'
// stderr: <command line>:1:16: error: this is `string`, but must be `int`
// stderr:     1 | inline int A = "text";
// stderr:       |                ^~~~~~
// stderr: <command line>:1:16: error: `A` has not been assigned or declared
// stderr:     1 | inline int A = A + 1;
// stderr:       |                ^
// stderr:       = a variable must be assigned or declared above the place where it is read
// stderr: <command line>:1:27: error: this cannot be assigned to
// stderr:     1 | inline int A = 1; BEGIN { A = 2; }
// stderr:       |                           ^
// stderr:       = compare with `==`, or choose another name for a variable of your own
// stderr: <command line>:1:40: error: `f` takes 1 key, not 2
// stderr:     1 | inline int f[int x] = x; BEGIN { trace(f[1, 2]); }
// stderr:       |                                        ^
// stderr: <command line>:1:12: error: a translator's output must be a defined struct or union
// stderr:     1 | translator int < int x > { };
// stderr:       |            ^~~
// stderr: <command line>:1:12: error: there is already a translator from `int` to `struct s`
// stderr:     1 | translator struct s < int y > { b = y; };
// stderr:       |            ^~~~~~~~
// stderr: <command line>:1:35: error: `struct s` has no member `c`
// stderr:     1 | translator struct s < char *y > { c = 1; };
// stderr:       |                                   ^
// stderr: <command line>:1:15: error: the translator to `struct s` gives no value for `b`
// stderr:     1 | BEGIN { trace(xlate <struct s> (1).b); }
// stderr:       |               ^~~~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:15: error: there is no translator from `string` to `struct s`
// stderr:     1 | BEGIN { trace(xlate <struct s> ("one").a); }
// stderr:       |               ^~~~~~~~~~~~~~~~~~~~~~~~
// status: 1
