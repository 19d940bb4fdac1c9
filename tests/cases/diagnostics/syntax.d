// A syntax error comes with its likely cause.
// run: dtq -n 'BEGIN { x = 1 y = 2; }'
// run: dtq -n 'BEGIN { x = ; }'
// run: dtq -n 'BEGIN { while (1) { } }'
// run: dtq -n 'BEGIN { int x; }'
// run: dtq -n 'int x = 1;'
// run: dtq -n '{ exit(0); }'
// run: dtq -n 'BEGIN /pid == 1 { }'
// run: dtq -n 'BEGIN { trace(1; }'
// run: dtq -n 'BEGIN { trace(1);'
// stderr: <command line>:1:15: error: syntax error at `y`
// stderr:     1 | BEGIN { x = 1 y = 2; }
// stderr:       |               ^
// stderr:       = is a `;`, a `,` or an operator missing before it?
// stderr: <command line>:1:13: error: syntax error at `;`
// stderr:     1 | BEGIN { x = ; }
// stderr:       |             ^
// stderr:       = a value should follow `=`
// stderr: <command line>:1:19: error: syntax error at `{`
// stderr:     1 | BEGIN { while (1) { } }
// stderr:       |                   ^
// stderr:       = D loops only over an aggregation's keys or a stack's frames: `for (this->key : @name) { ... }`
// stderr: <command line>:1:13: error: a clause cannot declare a variable; only a function can
// stderr:     1 | BEGIN { int x; }
// stderr:       |             ^
// stderr:       = write `this->name = ...;`, which needs no declaration, or declare it above the clause
// stderr: <command line>:1:7: error: syntax error at `=`
// stderr:     1 | int x = 1;
// stderr:       |       ^
// stderr:       = a declaration gives no value; assign it in a BEGIN clause
// stderr: <command line>:1:1: error: syntax error at `{`
// stderr:     1 | { exit(0); }
// stderr:       | ^
// stderr:       = a clause begins with a probe description, as in `syscall:::entry { ... }`
// stderr: <command line>:1:17: error: the predicate is not closed
// stderr:     1 | BEGIN /pid == 1 { }
// stderr:       |                 ^
// stderr:       = end it with `/`
// stderr: <command line>:1:14: error: this `(` is not closed before `}`
// stderr:     1 | BEGIN { trace(1; }
// stderr:       |              ^
// stderr: <command line>:1:7: error: this `{` is never closed
// stderr:     1 | BEGIN { trace(1);
// stderr:       |       ^
// status: 1
