// An associative array keeps the number and the types of its keys.
// run: dtq -n 'BEGIN { a[1] = 1; a[1, 2] = 1; }'
// run: dtq -n 'BEGIN { a[1] = 1; a["one"] = 1; }'
// run: dtq -n 'BEGIN { a = 1; a[1] = 1; }'
// run: dtq -n 'BEGIN { a[1] = 1; a = 1; }'
// stderr: <command line>:1:19: error: `a` has 1 key elsewhere, but 2 here
// stderr:     1 | BEGIN { a[1] = 1; a[1, 2] = 1; }
// stderr:       |                   ^~~~~~~
// stderr: <command line>:1:21: error: this key of `a` is `int` elsewhere, but `string` here
// stderr:     1 | BEGIN { a[1] = 1; a["one"] = 1; }
// stderr:       |                     ^~~~~
// stderr: <command line>:1:16: error: `int` cannot be indexed
// stderr:     1 | BEGIN { a = 1; a[1] = 1; }
// stderr:       |                ^
// stderr:       = a name is either a plain variable or an array, as it was first used
// stderr: <command line>:1:19: error: `a` has 1 key elsewhere, but 0 here
// stderr:     1 | BEGIN { a[1] = 1; a = 1; }
// stderr:       |                   ^
// status: 1
