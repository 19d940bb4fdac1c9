// run: dtq -n 'BEGIN { trace(1.5 % 2); }'
// run: dtq -n 'BEGIN { printf("%d", 1.5); }'
// run: dtq -n 'BEGIN { @ = avg(1.5); printa("%@d", @); }'
// run: dtq -n 'BEGIN { trace(substr("abc", 1.5)); }'
// run: dtq -n 'BEGIN { trace(1.5 == "a"); }'
// run: dtq -n 'BEGIN { trace(1e999); }'
// run: dtq -n 'BEGIN { trace(1.5ms); }'
// run: dtq -n 'BEGIN { @ = quantize(1, 0.5); }'
// run: dtq -n 'BEGIN { @ = percentile(1, 0.99); }'
// run: dtq -n 'BEGIN { @ = percentile(1, 100.5); }'
// run: dtq -n 'BEGIN { @ = lquantize(1, 0, 1, 1e-9); }'
// run: dtq -n 'BEGIN { @ = llquantize(1.5, 10, -40, 1, 10); }'
// run: dtq -n 'BEGIN { trace((long double)1); }'
// run: dtq -n 'BEGIN { trace((char *)1.5); }'
// stderr: <command line>:1:15: error: `%` cannot be applied to `double` and `int`
// stderr:     1 | BEGIN { trace(1.5 % 2); }
// stderr:       |               ^~~~~~~
// stderr:       = a cast such as `(int64_t)x` drops the fraction, and `(int64_t)round(x)` rounds it
// stderr: <command line>:1:22: error: %d takes an integer, not `double`
// stderr:     1 | BEGIN { printf("%d", 1.5); }
// stderr:       |                      ^~~
// stderr:       = use %g, or %.2f for two decimals
// stderr: <command line>:1:30: error: %@d cannot show `@`, which is a double
// stderr:     1 | BEGIN { @ = avg(1.5); printa("%@d", @); }
// stderr:       |                              ^~~~~
// stderr:       = use %@g, or %@.2f for two decimals
// stderr: <command line>:1:29: error: the `start` of substr() must be `int`, not `double`
// stderr:     1 | BEGIN { trace(substr("abc", 1.5)); }
// stderr:       |                             ^~~
// stderr:       = a cast such as `(int64_t)x` drops the fraction, and `(int64_t)round(x)` rounds it
// stderr: <command line>:1:15: error: `==` cannot be applied to `double` and `string`
// stderr:     1 | BEGIN { trace(1.5 == "a"); }
// stderr:       |               ^~~~~~~~~~
// stderr:       = strtod() reads the number in a string
// stderr: <command line>:1:15: error: this number does not fit in a double
// stderr:     1 | BEGIN { trace(1e999); }
// stderr:       |               ^~~~~
// stderr: <command line>:1:15: error: `1.5ms` is not a number
// stderr:     1 | BEGIN { trace(1.5ms); }
// stderr:       |               ^~~~~
// stderr: <command line>:1:25: error: the `weight` of quantize() must be an integer, not `double`
// stderr:     1 | BEGIN { @ = quantize(1, 0.5); }
// stderr:       |                         ^~~
// stderr:       = a cast such as `(int64_t)x` drops the fraction, and `(int64_t)round(x)` rounds it
// stderr: <command line>:1:27: error: a rank is out of 100, unless you say otherwise
// stderr:     1 | BEGIN { @ = percentile(1, 0.99); }
// stderr:       |                           ^~~~
// stderr:       = write `0.99, 1` for 99%, or `0.99, 100` for 0.99%
// stderr: <command line>:1:27: error: the rank must be from 0 to what it is out of, and that a million at most
// stderr:     1 | BEGIN { @ = percentile(1, 100.5); }
// stderr:       |                           ^~~~~
// stderr: <command line>:1:13: error: that makes over 65535 buckets, or ones too narrow to tell apart; take a larger step
// stderr:     1 | BEGIN { @ = lquantize(1, 0, 1, 1e-9); }
// stderr:       |             ^~~~~~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:13: error: the low magnitude must not exceed the high one, and the buckets must lie from 1e-30 to 1e30
// stderr:     1 | BEGIN { @ = llquantize(1.5, 10, -40, 1, 10); }
// stderr:       |             ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:28: error: dtq has no long double
// stderr:     1 | BEGIN { trace((long double)1); }
// stderr:       |                            ^
// stderr:       = use `double`
// stderr: <command line>:1:15: error: `double` cannot be cast to `char *`
// stderr:     1 | BEGIN { trace((char *)1.5); }
// stderr:       |               ^~~~~~~~~~~
// status: 1
