// Constant arguments are checked when the script is compiled.
// run: dtq -n 'BEGIN { matches("", "(a"); }'
// run: dtq -n 'BEGIN { matches("", "*.c"); }'
// run: dtq -n 'BEGIN { matches("", "a(?!b)"); }'
// run: dtq -n 'BEGIN { matches("", "(a)\1"); }'
// run: dtq -n 'BEGIN { matches("", "a\\"); }'
// run: dtq -n 'inline string WORD = "\ba"; BEGIN { matches("", WORD); }'
// run: dtq -n 'BEGIN { capture("", "(a)", 2); }'
// run: dtq -n 'BEGIN { capture("", "a", -1); }'
// run: dtq -n 'BEGIN { replace("", "(a)", "\2"); }'
// run: dtq -n 'BEGIN { replace("", "(a)", "\d"); }'
// run: dtq -n 'BEGIN { replace("", "(a)", "$1"); }'
// run: dtq -n 'BEGIN { glob("", "[a"); }'
// run: dtq -n 'BEGIN { split("a", "", 0); }'
// run: dtq -n 'BEGIN { split("a", ","); }'
// run: dtq -n 'BEGIN { strftime("%Q", 0); }'
// run: dtq -n 'BEGIN { strftime("100%", 0); }'
// stderr: <command line>:1:9: error: the pattern is not valid: missing ): (a
// stderr:     1 | BEGIN { matches("", "(a"); }
// stderr:       |         ^~~~~~~~~~~~~~~~~
// stderr: <command line>:1:9: error: the pattern is not valid: no argument for repetition operator: *; write `.*` for any text, or use glob()
// stderr:     1 | BEGIN { matches("", "*.c"); }
// stderr:       |         ^~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:9: error: the pattern is not valid: invalid perl operator: (?!; RE2 cannot look ahead or behind, and names a group with (?P<name>...)
// stderr:     1 | BEGIN { matches("", "a(?!b)"); }
// stderr:       |         ^~~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:9: error: the pattern is not valid: invalid escape sequence: \1; RE2 has no back-references
// stderr:     1 | BEGIN { matches("", "(a)\1"); }
// stderr:       |         ^~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:9: error: the pattern is not valid: trailing \; a backslash itself is written `\\\\`
// stderr:     1 | BEGIN { matches("", "a\\"); }
// stderr:       |         ^~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:37: error: `\b` has become a control character; write `\\b` in a string that is kept for later
// stderr:     1 | inline string WORD = "\ba"; BEGIN { matches("", WORD); }
// stderr:       |                                     ^~~~~~~~~~~~~~~~~
// stderr: <command line>:1:9: error: the pattern has 1 group, so there is no group 2; 0 is the whole match
// stderr:     1 | BEGIN { capture("", "(a)", 2); }
// stderr:       |         ^~~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:9: error: the pattern has 0 groups, so there is no group -1; 0 is the whole match
// stderr:     1 | BEGIN { capture("", "a", -1); }
// stderr:       |         ^~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:9: error: the pattern has 1 group, so there is no group 2; 0 is the whole match
// stderr:     1 | BEGIN { replace("", "(a)", "\2"); }
// stderr:       |         ^~~~~~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:9: error: in a replacement, `\0` to `\9` are groups, and a backslash itself is `\\\\`
// stderr:     1 | BEGIN { replace("", "(a)", "\d"); }
// stderr:       |         ^~~~~~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:9: error: in a replacement, the first group is written `\1`, not `$1`
// stderr:     1 | BEGIN { replace("", "(a)", "$1"); }
// stderr:       |         ^~~~~~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:9: error: a `[` of the glob is not closed; write `\[` for the bracket itself
// stderr:     1 | BEGIN { glob("", "[a"); }
// stderr:       |         ^~~~~~~~~~~~~~
// stderr: <command line>:1:9: error: the separator of split() is empty; substr() takes a string apart by position
// stderr:     1 | BEGIN { split("a", "", 0); }
// stderr:       |         ^~~~~~~~~~~~~~~~~
// stderr: <command line>:1:9: error: split() takes 3 arguments, not 2
// stderr:     1 | BEGIN { split("a", ","); }
// stderr:       |         ^~~~~~~~~~~~~~~
// stderr:       = string split(string text, string separator, int64_t position)
// stderr: <command line>:1:9: error: strftime() has no conversion `%Q`
// stderr:     1 | BEGIN { strftime("%Q", 0); }
// stderr:       |         ^~~~~~~~~~~~~~~~~
// stderr: <command line>:1:9: error: strftime() has no conversion `%`
// stderr:     1 | BEGIN { strftime("100%", 0); }
// stderr:       |         ^~~~~~~~~~~~~~~~~~~
// status: 1
