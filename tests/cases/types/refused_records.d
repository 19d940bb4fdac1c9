// A struct, union or enum that C would refuse is refused.
// run: dtq -n 'struct s { int a; int a; };'
// run: dtq -n 'struct s { int a; }; struct s { int b; };'
// run: dtq -n 'struct s { struct s inner; };'
// run: dtq -n 'struct s { char a : 9; };'
// run: dtq -n 'struct s { string a : 1; };'
// run: dtq -n 'enum e { BIG = 2147483647, BIGGER };'
// run: dtq -n 'enum e { A, A };'
// run: dtq -n 'struct s { int a; } struct t { int b; };'
// stderr: <command line>:1:23: error: there is already a member `a`
// stderr:     1 | struct s { int a; int a; };
// stderr:       |                       ^
// stderr: <command line>:1:29: error: `struct s` is already defined
// stderr:     1 | struct s { int a; }; struct s { int b; };
// stderr:       |                             ^
// stderr: <command line>:1:21: error: a member cannot have the type `struct s`, which has no size
// stderr:     1 | struct s { struct s inner; };
// stderr:       |                     ^~~~~
// stderr:       = define it first, or make the member a pointer
// stderr: <command line>:1:21: error: a bit-field of `char` has 1 to 8 bits
// stderr:     1 | struct s { char a : 9; };
// stderr:       |                     ^
// stderr: <command line>:1:19: error: only an integer can be a bit-field
// stderr:     1 | struct s { string a : 1; };
// stderr:       |                   ^
// stderr: <command line>:1:28: error: `BIGGER` does not fit in an int
// stderr:     1 | enum e { BIG = 2147483647, BIGGER };
// stderr:       |                            ^~~~~~
// stderr: <command line>:1:13: error: `A` is already declared
// stderr:     1 | enum e { A, A };
// stderr:       |             ^
// stderr: <command line>:1:1: error: `struct struct` is not a type
// stderr:     1 | struct s { int a; } struct t { int b; };
// stderr:       | ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// stderr:       = is a `;` missing after a `}`?
// status: 1
