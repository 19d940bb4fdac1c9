// An operator refuses operands that it has no meaning for.
// run: dtq -n 'BEGIN { x = "a" + "b"; }'
// run: dtq -n 'BEGIN { x = execname == 1; }'
// run: dtq -n 'BEGIN { x = -"a"; }'
// run: dtq -n 'BEGIN { x = pid ? "a" : 2; }'
// run: dtq -n 'BEGIN { x = 1 / 0; }'
// run: dtq -n 'BEGIN { x = (int *)8 + (int *)8; }'
// run: dtq -n 'BEGIN { x = (int)"12"; }'
// run: dtq -n 'BEGIN { 1 = 2; }'
// run: dtq -n 'BEGIN { pid++; }'
// run: dtq -n 'BEGIN /execname/ { }'
// stderr: <command line>:1:13: error: `+` cannot be applied to `string` and `string`
// stderr:     1 | BEGIN { x = "a" + "b"; }
// stderr:       |             ^~~~~~~~~
// stderr:       = strjoin() joins strings, and strtoll() reads the number in one
// stderr: <command line>:1:13: error: `==` cannot be applied to `string` and `int`
// stderr:     1 | BEGIN { x = execname == 1; }
// stderr:       |             ^~~~~~~~~~~~~
// stderr:       = copyinstr() gives the string at an address, and lltostr() a number's digits
// stderr: <command line>:1:13: error: `-` cannot be applied to `string`
// stderr:     1 | BEGIN { x = -"a"; }
// stderr:       |             ^~~~
// stderr: <command line>:1:13: error: `?:` cannot be applied to `string` and `int`
// stderr:     1 | BEGIN { x = pid ? "a" : 2; }
// stderr:       |             ^~~~~~~~~~~~~
// stderr:       = copyinstr() gives the string at an address, and lltostr() a number's digits
// stderr: <command line>:1:13: error: this divides by zero
// stderr:     1 | BEGIN { x = 1 / 0; }
// stderr:       |             ^~~~~
// stderr: <command line>:1:13: error: `+` cannot be applied to `int *` and `int *`
// stderr:     1 | BEGIN { x = (int *)8 + (int *)8; }
// stderr:       |             ^~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:13: error: `string` cannot be cast to `int`
// stderr:     1 | BEGIN { x = (int)"12"; }
// stderr:       |             ^~~~~~~~~
// stderr:       = strtoll() and strtod() read a number from a string
// stderr: <command line>:1:9: error: this cannot be assigned to
// stderr:     1 | BEGIN { 1 = 2; }
// stderr:       |         ^
// stderr: <command line>:1:9: error: this cannot be assigned to
// stderr:     1 | BEGIN { pid++; }
// stderr:       |         ^~~
// stderr:       = compare with `==`, or choose another name for a variable of your own
// stderr: <command line>:1:8: error: a predicate must be an integer or a pointer, not `string`
// stderr:     1 | BEGIN /execname/ { }
// stderr:       |        ^~~~~~~~
// stderr:       = compare the string with NULL or ""
// status: 1
