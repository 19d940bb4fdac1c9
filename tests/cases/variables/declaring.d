// `x = 1` and `x++` declare x, but `x += 1` and reading it do not.
// run: dtq -q -n 'BEGIN { x++; self->y--; printf("%d %d %d\n", x, self->y, sizeof (x)); exit(0); }'
// run: dtq -q -n 'BEGIN { x += 1; }'
// run: dtq -q -n 'BEGIN { trace(self->x); } END { self->x = 1; }'
// run: dtq -q -n 'BEGIN { x = 1; x = "one"; }'
// stdout: 1 -1 8
// stdout:
// stderr: <command line>:1:9: error: `x` has not been assigned or declared
// stderr:     1 | BEGIN { x += 1; }
// stderr:       |         ^
// stderr:       = a variable must be assigned or declared above the place where it is read
// stderr: <command line>:1:15: error: `self->x` has not been assigned or declared
// stderr:     1 | BEGIN { trace(self->x); } END { self->x = 1; }
// stderr:       |               ^~~~~~~
// stderr:       = a variable must be assigned or declared above the place where it is read
// stderr: <command line>:1:16: error: `string` cannot be assigned to `int`
// stderr:     1 | BEGIN { x = 1; x = "one"; }
// stderr:       |                ^~~~~~~~~
// stderr:       = a variable keeps the type of its declaration or first assignment
// status: 1
