// A rate must not pass a threshold because its fraction was dropped.
// run: dtq -qs rates.d
// run: dtq -qn 'BEGIN { bad = 1; all = 2; assert(bad / all < 0.1); exit(0); }'
// run: dtq -qn 'BEGIN { bad = 1; all = 200; rate = 100 * bad / all; assert($1 > rate); exit(0); }' 1.0
// run: dtq -qn 'BEGIN { @rate = avg(1); assert(100 * aggval(@rate) < 0.5); exit(0); }'
// run: dtq -qn 'BEGIN { bad = 1; printf("%.1f %.1f %d\n", bad / 2, (double)(bad / 2), bad / 2 < 1e3); exit(0); }'
BEGIN { @rate = avg(0); @rate = avg(1); }
BEGIN { printf("%d %g\n", aggval(@rate), aggval(@rate)); assert(aggval(@rate) < 0.1); trunc(@rate); exit(0); }
// stdout: 0 0.5
// stdout:
// stdout: 0.0 0.0 1
// stdout:
// stderr: dtq: rates.d:8:58: assertion `aggval(@rate) < 0.1` failed: aggval(@rate) = 0.5, in BEGIN
// stderr: <command line>:1:34: error: this comes from a division of integers, which drops the fraction
// stderr:     1 | BEGIN { bad = 1; all = 2; assert(bad / all < 0.1); exit(0); }
// stderr:       |                                  ^~~~~~~~~
// stderr:       = divide as in `1.0 * a / b` or `a / 1e3`; or put `(double)` before it if a whole number is meant
// stderr: <command line>:1:65: error: this comes from a division of integers, which drops the fraction
// stderr:     1 | BEGIN { bad = 1; all = 200; rate = 100 * bad / all; assert($1 > rate); exit(0); }
// stderr:       |                                                                 ^~~~
// stderr:       = divide as in `1.0 * a / b` or `a / 1e3`; or put `(double)` before it if a whole number is meant
// stderr: <command line>:1:32: error: this comes from a division of integers, which drops the fraction
// stderr:     1 | BEGIN { @rate = avg(1); assert(100 * aggval(@rate) < 0.5); exit(0); }
// stderr:       |                                ^~~~~~~~~~~~~~~~~~~
// stderr:       = divide as in `1.0 * a / b` or `a / 1e3`; or put `(double)` before it if a whole number is meant
// stderr: <command line>:1:43: warning: this comes from a division of integers, which drops the fraction
// stderr:     1 | BEGIN { bad = 1; printf("%.1f %.1f %d\n", bad / 2, (double)(bad / 2), bad / 2 < 1e3); exit(0); }
// stderr:       |                                           ^~~~~~~
// stderr:       = divide as in `1.0 * a / b` or `a / 1e3`; or put `(double)` before it if a whole number is meant
// stderr: <command line>:1:71: warning: this comes from a division of integers, which drops the fraction
// stderr:     1 | BEGIN { bad = 1; printf("%.1f %.1f %d\n", bad / 2, (double)(bad / 2), bad / 2 < 1e3); exit(0); }
// stderr:       |                                                                       ^~~~~~~
// stderr:       = divide as in `1.0 * a / b` or `a / 1e3`; or put `(double)` before it if a whole number is meant
