// run: dtq -n 'function int f(int x) { return g(x); } function int g(int x) { return f(x); } BEGIN { f(1); }'
// run: dtq -n 'function int f(int x) { if (x) return 1; } BEGIN { f(1); }'
// run: dtq -n 'function void f() { return 1; }'
// run: dtq -n 'function int f() { return; }'
// run: dtq -n 'function int f() { return "a"; }'
// run: dtq -n 'function int f(int x) { return x; } BEGIN { f(); }'
// run: dtq -n 'function int f(int x) { return x; } BEGIN { f("a"); }'
// run: dtq -n 'function void f() {} BEGIN { trace(f()); }'
// run: dtq -n 'function int f() { return 1; } BEGIN { f() = 2; }'
// run: dtq -n 'function int twice(int x) { return x; } BEGIN { twise(1); }'
// run: dtq -n 'function twice(x) { return 2 * x; }'
// run: dtq -n 'function int f(int x, int x) { return x; }'
// run: dtq -n 'function int strlen(string s) { return 1; }'
// run: dtq -n 'function int f() { return 1; } function int f() { return 2; }'
// run: dtq -n 'function int f() { this int x; return 1; }'
// run: dtq -n 'function int f() { return x; } function void g() { int x = 1; f(); } BEGIN { g(); }'
// run: dtq -n 'BEGIN { int x = 1; }'
// stderr: <command line>:1:71: error: f() cannot call itself, even through another function
// stderr:     1 | function int f(int x) { return g(x); } function int g(int x) { return f(x); } BEGIN { f(1); }
// stderr:       |                                                                       ^~~~
// stderr:       = D has no recursion, so that every clause ends
// stderr:       = through the call of f() at <command line>:1:87
// stderr: <command line>:1:14: error: f() can reach its end without a `return`
// stderr:     1 | function int f(int x) { if (x) return 1; } BEGIN { f(1); }
// stderr:       |              ^
// stderr:       = a function that gives nothing has the type `void`
// stderr:       = through the call of f() at <command line>:1:52
// stderr: <command line>:1:28: error: f() is `void`, so it returns nothing
// stderr:     1 | function void f() { return 1; }
// stderr:       |                            ^
// stderr: <command line>:1:20: error: f() must return `int`
// stderr:     1 | function int f() { return; }
// stderr:       |                    ^~~~~~~
// stderr: <command line>:1:27: error: f() must return `int`, not `string`
// stderr:     1 | function int f() { return "a"; }
// stderr:       |                           ^~~
// stderr: <command line>:1:45: error: f() takes 1 argument, not 0
// stderr:     1 | function int f(int x) { return x; } BEGIN { f(); }
// stderr:       |                                             ^~~
// stderr:       = int f(int x)
// stderr: <command line>:1:47: error: the `x` of f() must be `int`, not `string`
// stderr:     1 | function int f(int x) { return x; } BEGIN { f("a"); }
// stderr:       |                                               ^~~
// stderr:       = int f(int x)
// stderr: <command line>:1:36: error: this has no value
// stderr:     1 | function void f() {} BEGIN { trace(f()); }
// stderr:       |                                    ^~~
// stderr:       = write it as a statement of its own
// stderr: <command line>:1:40: error: this cannot be assigned to
// stderr:     1 | function int f() { return 1; } BEGIN { f() = 2; }
// stderr:       |                                        ^~~
// stderr: <command line>:1:49: error: there is no function `twise`
// stderr:     1 | function int twice(int x) { return x; } BEGIN { twise(1); }
// stderr:       |                                                 ^~~~~
// stderr:       = did you mean `twice`?
// stderr: <command line>:1:10: error: a type must stand here, not `twice`
// stderr:     1 | function twice(x) { return 2 * x; }
// stderr:       |          ^~~~~
// stderr:       = as in `function int64_t twice(int64_t x) { return 2 * x; }`
// stderr: <command line>:1:23: error: each parameter needs a name of its own
// stderr:     1 | function int f(int x, int x) { return x; }
// stderr:       |                       ^~~~~
// stderr: <command line>:1:14: error: `strlen` is built in, and cannot be redefined
// stderr:     1 | function int strlen(string s) { return 1; }
// stderr:       |              ^~~~~~
// stderr:       = choose another name
// stderr: <command line>:1:45: error: `f` is already declared
// stderr:     1 | function int f() { return 1; } function int f() { return 2; }
// stderr:       |                                             ^
// stderr: <command line>:1:20: error: a `this` declaration stands outside functions
// stderr:     1 | function int f() { this int x; return 1; }
// stderr:       |                    ^~~~
// stderr:       = a local has only a type, as in `int64_t total = 0;`
// stderr: <command line>:1:27: error: `x` has not been assigned or declared
// stderr:     1 | function int f() { return x; } function void g() { int x = 1; f(); } BEGIN { g(); }
// stderr:       |                           ^
// stderr:       = a variable must be assigned or declared above the place where it is read
// stderr:       = through the call of g() at <command line>:1:78
// stderr: <command line>:1:13: error: a clause cannot declare a variable; only a function can
// stderr:     1 | BEGIN { int x = 1; }
// stderr:       |             ^~~~~
// stderr:       = write `this->name = ...;`, which needs no declaration, or declare it above the clause
// status: 1
