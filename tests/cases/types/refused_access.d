// Members, indexes and addresses are checked against the type.
// run: check() { dtq -n 'struct s { int count; int bit : 1; } v; int a[3];' -n "BEGIN { $1 }"; }
// run: check 'v.cuont = 1;'
// run: check 'v->count = 1;'
// run: check 'a[3] = 1;'
// run: check 'a["x"] = 1;'
// run: check 'a = a;'
// run: check 'trace(&v);'
// run: check 'trace(&v.bit);'
// run: check 'trace(sizeof (v.bit));'
// run: check 'trace(offsetof(struct s, bit));'
// run: check 'trace(*v.count);'
// run: check 'trace(*(void *)8);'
// run: check 'trace((int)v);'
// stderr: <command line>:1:9: error: `struct s` has no member `cuont`
// stderr:     1 | BEGIN { v.cuont = 1; }
// stderr:       |         ^~~~~~~
// stderr:       = did you mean `count`?
// stderr: <command line>:1:9: error: `->` cannot be applied to `struct s`
// stderr:     1 | BEGIN { v->count = 1; }
// stderr:       |         ^~~~~~~~
// stderr:       = use `.`
// stderr: <command line>:1:11: error: the index must be 0 to 2, not 3
// stderr:     1 | BEGIN { a[3] = 1; }
// stderr:       |           ^
// stderr: <command line>:1:11: error: an index must be an integer, not `string`
// stderr:     1 | BEGIN { a["x"] = 1; }
// stderr:       |           ^~~
// stderr: <command line>:1:9: error: an array cannot be assigned as a whole
// stderr:     1 | BEGIN { a = a; }
// stderr:       |         ^
// stderr:       = assign its elements, or use bcopy()
// stderr: <command line>:1:15: error: a variable of D has no address
// stderr:     1 | BEGIN { trace(&v); }
// stderr:       |               ^~
// stderr:       = a member or an element of one has, and so has memory from alloca()
// stderr: <command line>:1:15: error: a bit-field has no address
// stderr:     1 | BEGIN { trace(&v.bit); }
// stderr:       |               ^~~~~~
// stderr: <command line>:1:23: error: a bit-field has no size in bytes
// stderr:     1 | BEGIN { trace(sizeof (v.bit)); }
// stderr:       |                       ^~~~~
// stderr: <command line>:1:15: error: a bit-field has no offset in bytes
// stderr:     1 | BEGIN { trace(offsetof(struct s, bit)); }
// stderr:       |               ^~~~~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:15: error: `int` is not a pointer
// stderr:     1 | BEGIN { trace(*v.count); }
// stderr:       |               ^~~~~~~~
// stderr:       = cast it to one first
// stderr: <command line>:1:15: error: `void *` points to something of unknown size
// stderr:     1 | BEGIN { trace(*(void *)8); }
// stderr:       |               ^~~~~~~~~~
// stderr:       = cast it to another pointer first
// stderr: <command line>:1:15: error: `struct s` cannot be cast to `int`
// stderr:     1 | BEGIN { trace((int)v); }
// stderr:       |               ^~~~~~
// status: 1
