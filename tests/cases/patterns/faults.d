// What is only known at run time is checked then, and the run goes on.
BEGIN { open = "(a"; first = "\1"; two = 2; empty = ""; }
BEGIN { matches("a", open); }
BEGIN { capture("a", "(a)", two); }
BEGIN { replace("a", "(a)", first); }
BEGIN { split("a", empty, 0); }
BEGIN { matches(capture("a", "b", 0), "a"); }
BEGIN { big = replace("xxxxxx", "x", "xxxxxx"); big = replace(big, "x", big); big = replace(big, "x", big); }
BEGIN { replace(big, "x", big); }
BEGIN { printf("%d\n", strlen(big)); exit(0); }
// stdout: 1679616
// stdout:
// stderr: dtq: error: faults.d:3:9: in dtrace:::BEGIN: illegal operation: the pattern is not valid: missing ): (a
// stderr: dtq: error: faults.d:4:9: in dtrace:::BEGIN: illegal operation: the pattern has 1 group, so there is no group 2; 0 is the whole match
// stderr: dtq: error: faults.d:5:9: in dtrace:::BEGIN: illegal operation: `\1` has become a control character; write `\\1` in a string that is kept for later
// stderr: dtq: error: faults.d:6:9: in dtrace:::BEGIN: illegal operation: the separator of split() is empty; substr() takes a string apart by position
// stderr: dtq: error: faults.d:7:17: in dtrace:::BEGIN: invalid address (0x0): a NULL pointer, or a string that is not set
// stderr: dtq: error: faults.d:9:9: in dtrace:::BEGIN: illegal operation: the string and its replacement are so long that the result could pass 1 GB
