// A histogram's buckets are constant, sound, and the same everywhere.
// run: dtq -n 'BEGIN { @ = lquantize(1, 0, arg0); }'
// run: dtq -n 'BEGIN { @ = lquantize(1, 5, 5); }'
// run: dtq -n 'BEGIN { @ = lquantize(1, 0, 5, 0); }'
// run: dtq -n 'BEGIN { @ = lquantize(1, 0, 100000); }'
// run: dtq -n 'BEGIN { @ = lquantize(1, 0, 5); @ = lquantize(1, 0, 6); }'
// run: dtq -n 'BEGIN { @ = llquantize(1, 1, 0, 2, 10); }'
// run: dtq -n 'BEGIN { @ = llquantize(1, 10, 0, 2, 15); }'
// run: dtq -n 'BEGIN { @ = llquantize(1, 10, 0, 30, 10); }'
// stderr: <command line>:1:29: error: the `to` of lquantize() must be a numeric constant
// stderr:     1 | BEGIN { @ = lquantize(1, 0, arg0); }
// stderr:       |                             ^~~~
// stderr: <command line>:1:13: error: the lower bound must be less than the upper bound
// stderr:     1 | BEGIN { @ = lquantize(1, 5, 5); }
// stderr:       |             ^~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:13: error: the step must be 1 to 65535
// stderr:     1 | BEGIN { @ = lquantize(1, 0, 5, 0); }
// stderr:       |             ^~~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:13: error: that makes over 65535 buckets; take a larger step
// stderr:     1 | BEGIN { @ = lquantize(1, 0, 100000); }
// stderr:       |             ^~~~~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:37: error: `@` has other buckets elsewhere
// stderr:     1 | BEGIN { @ = lquantize(1, 0, 5); @ = lquantize(1, 0, 6); }
// stderr:       |                                     ^~~~~~~~~~~~~~~~~~
// stderr:       = give this aggregation a name of its own
// stderr: <command line>:1:13: error: the factor must be 2 to 65535
// stderr:     1 | BEGIN { @ = llquantize(1, 1, 0, 2, 10); }
// stderr:       |             ^~~~~~~~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:13: error: the factor and the number of steps must divide one another
// stderr:     1 | BEGIN { @ = llquantize(1, 10, 0, 2, 15); }
// stderr:       |             ^~~~~~~~~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:13: error: the highest bucket does not fit in 64 bits; lower the high magnitude
// stderr:     1 | BEGIN { @ = llquantize(1, 10, 0, 30, 10); }
// stderr:       |             ^~~~~~~~~~~~~~~~~~~~~~~~~~~~
// status: 1
