// run: dtq -n 'BEGIN { stack(0); }'
// run: dtq -n 'BEGIN { ustack(pid); }'
// run: dtq -n 'BEGIN { ustack(1, -1); }'
// run: dtq -n 'BEGIN { stack(1, 2); }'
// run: dtq -n 'BEGIN { func("main"); }'
// run: dtq -n 'BEGIN { printf("%k", "main"); }'
// run: dtq -n 'BEGIN { printf("%x", ucaller); }'
// run: dtq -n 'BEGIN { @["a"] = count(); @[stack()] = count(); }'
// run: dtq -n 'BEGIN { s = stack(); s = "a"; }'
// run: dtq -n 'BEGIN { commit(1); stack(); }'
// stderr: <command line>:1:15: error: the number of frames must be 1 or more
// stderr:     1 | BEGIN { stack(0); }
// stderr:       |               ^
// stderr: <command line>:1:16: error: the number of frames must be an integer constant
// stderr:     1 | BEGIN { ustack(pid); }
// stderr:       |                ^~~
// stderr: <command line>:1:19: error: the size of the names cannot be negative
// stderr:     1 | BEGIN { ustack(1, -1); }
// stderr:       |                   ^~
// stderr: <command line>:1:9: error: stack() takes at most 1 argument, not 2
// stderr:     1 | BEGIN { stack(1, 2); }
// stderr:       |         ^~~~~~~~~~~
// stderr:       = _stack stack([int frames])
// stderr: <command line>:1:14: error: the `address` of func() must be `uintptr_t`, not `string`
// stderr:     1 | BEGIN { func("main"); }
// stderr:       |              ^~~~~~
// stderr:       = _symaddr func(uintptr_t address)
// stderr: <command line>:1:22: error: %k takes a stack, not `string`
// stderr:     1 | BEGIN { printf("%k", "main"); }
// stderr:       |                      ^~~~~~
// stderr:       = use %s
// stderr: <command line>:1:22: warning: BEGIN, END, ERROR and tick-N have no traced thread's stack
// stderr:     1 | BEGIN { printf("%x", ucaller); }
// stderr:       |                      ^~~~~~~
// stderr:       = `profile-N` samples the threads that are running
// stderr: <command line>:1:22: error: %x takes an integer or a pointer, not `_symaddr`
// stderr:     1 | BEGIN { printf("%x", ucaller); }
// stderr:       |                      ^~~~~~~
// stderr:       = use %a or %s
// stderr: <command line>:1:29: warning: BEGIN, END, ERROR and tick-N have no traced thread's stack
// stderr:     1 | BEGIN { @["a"] = count(); @[stack()] = count(); }
// stderr:       |                             ^~~~~~~
// stderr:       = `profile-N` samples the threads that are running
// stderr: <command line>:1:29: error: this key of `@` is `string` elsewhere, but `_stack` here
// stderr:     1 | BEGIN { @["a"] = count(); @[stack()] = count(); }
// stderr:       |                             ^~~~~~~
// stderr: <command line>:1:13: warning: BEGIN, END, ERROR and tick-N have no traced thread's stack
// stderr:     1 | BEGIN { s = stack(); s = "a"; }
// stderr:       |             ^~~~~~~
// stderr:       = `profile-N` samples the threads that are running
// stderr: <command line>:1:22: error: `string` cannot be assigned to `_stack`
// stderr:     1 | BEGIN { s = stack(); s = "a"; }
// stderr:       |                      ^~~~~~~
// stderr:       = a variable keeps the type of its declaration or first assignment
// stderr: <command line>:1:20: warning: BEGIN, END, ERROR and tick-N have no traced thread's stack
// stderr:     1 | BEGIN { commit(1); stack(); }
// stderr:       |                    ^~~~~~~
// stderr:       = `profile-N` samples the threads that are running
// stderr: <command line>:1:20: error: stack() cannot follow commit() in a clause
// stderr:     1 | BEGIN { commit(1); stack(); }
// stderr:       |                    ^~~~~~~
// stderr:       = move it to a clause of its own
// status: 1
