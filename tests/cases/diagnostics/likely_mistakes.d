// Common slips get the hint that fits them.
// run: dtq -n 'BEGIN /execname == $1/ { }' cat
// run: dtq -n "BEGIN /execname == 'cat'/ { }"
// run: dtq -n 'BEGIN { @ = hist(1); }'
// run: dtq -n 'BEGIN { @ = sum("one"); }'
// run: dtq -n 'BEGIN { self.b = 1; }'
// run: dtq -n 'counter_t x;'
// run: dtq -n 'BEGIN { trace(curpsinfo->pr_psarg); }'
// run: dtq -n 'BEGIN { trace(pwd); }'
// run: dtq -n 'syscall::read { }' -r ../probes/files.strace
// run: dtq -n 'fbt::: { }' -r ../probes/files.strace
// run: dtq -n 'syscall:::entry { trace(uid); }' -r ../probes/files.strace
// stderr: <command line>:1:20: error: this expands to `cat`, which is no variable
// stderr:     1 | BEGIN /execname == $1/ { }
// stderr:       |                    ^~
// stderr:       = write `$$1` for a string
// stderr: <command line>:1:8: error: `==` cannot be applied to `string` and `int`
// stderr:     1 | BEGIN /execname == 'cat'/ { }
// stderr:       |        ^~~~~~~~~~~~~~~~~
// stderr:       = strings are written in double quotes: `"cat"`
// stderr: <command line>:1:13: error: an aggregation must be assigned an aggregating function, with `=`
// stderr:     1 | BEGIN { @ = hist(1); }
// stderr:       |             ^~~~~~~
// stderr:       = write `@ = quantize(value)`
// stderr: <command line>:1:17: error: the `value` of sum() must be a number, not `string`
// stderr:     1 | BEGIN { @ = sum("one"); }
// stderr:       |                 ^~~~~
// stderr:       = strtoll() reads the number in a string, and `--field-type NAME=int` makes a log's field one; or make the string a key
// stderr: <command line>:1:13: error: syntax error at `.`
// stderr:     1 | BEGIN { self.b = 1; }
// stderr:       |             ^
// stderr:       = write `self->`
// stderr: <command line>:1:11: error: syntax error at `x`
// stderr:     1 | counter_t x;
// stderr:       |           ^
// stderr:       = if this is a declaration, `counter_t` is not a known type
// stderr: <command line>:1:15: error: `psinfo_t` has no member `pr_psarg`
// stderr:     1 | BEGIN { trace(curpsinfo->pr_psarg); }
// stderr:       |               ^~~~~~~~~~~~~~~~~~~
// stderr:       = did you mean `pr_psargs`?
// stderr: <command line>:1:15: error: `pwd` has not been assigned or declared
// stderr:     1 | BEGIN { trace(pwd); }
// stderr:       |               ^~~
// stderr:       = did you mean `pid`?
// stderr: <command line>:1:1: error: `:syscall::read` matches no probe in this strace log
// stderr:     1 | syscall::read { }
// stderr:       | ^~~~~~~~~~~~~
// stderr:       = did you mean `syscall::read:`?
// stderr: <command line>:1:1: error: `fbt:::` matches no probe in this strace log
// stderr:     1 | fbt::: { }
// stderr:       | ^~~~~~
// stderr:       = it has no provider `fbt`; `dtq -l` lists a trace's probes, and -Z lets a description match none
// stderr: <command line>:1:25: error: this strace log does not hold `uid` for these probes
// stderr:     1 | syscall:::entry { trace(uid); }
// stderr:       |                         ^~~
// stderr:       = no such trace does; `recorded("uid")` tests for it
// status: 1
