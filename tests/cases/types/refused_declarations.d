// A declaration needs a real type, a name of its own and a scope that D has.
// run: dtq -n 'static int x;'
// run: dtq -n 'long char x;'
// run: dtq -n 'void x;'
// run: dtq -n 'int x; long x;'
// run: dtq -n 'int x[-1];'
// run: dtq -n 'int pid;'
// run: dtq -n 'this int x[string];'
// run: dtq -n 'typedef int t; typedef long t;'
// stderr: <command line>:1:1: error: D has no `static` variables
// stderr:     1 | static int x;
// stderr:       | ^~~~~~
// stderr:       = a variable is global, `self` (one for each thread) or `this` (one for each firing)
// stderr: <command line>:1:1: error: `long char` is not a type
// stderr:     1 | long char x;
// stderr:       | ^~~~~~~~~~~~
// stderr: <command line>:1:6: error: a variable cannot have the type `void`, which has no size
// stderr:     1 | void x;
// stderr:       |      ^
// stderr: <command line>:1:13: error: `x` already has the type `int`
// stderr:     1 | int x; long x;
// stderr:       |             ^
// stderr: <command line>:1:7: error: an array's length cannot be negative
// stderr:     1 | int x[-1];
// stderr:       |       ^~
// stderr: <command line>:1:5: error: `pid` is built in, and cannot be redefined
// stderr:     1 | int pid;
// stderr:       |     ^~~
// stderr:       = choose another name
// stderr: <command line>:1:10: error: a `this->` variable cannot be an associative array
// stderr:     1 | this int x[string];
// stderr:       |          ^
// stderr:       = make it global or `self->`
// stderr: <command line>:1:29: error: `t` is already a different type
// stderr:     1 | typedef int t; typedef long t;
// stderr:       |                             ^
// status: 1
