// A malformed number, quotation or comment is refused where it begins.
// run: dtq -n 'BEGIN { x = 09; }'
// run: dtq -n 'BEGIN { x = 18446744073709551616; }'
// run: dtq -n "BEGIN { x = 'much too long'; }"
// run: dtq -n 'BEGIN { x = "open; }'
// run: dtq -n 'BEGIN { /* open }'
// stderr: <command line>:1:13: error: `09` is not a number
// stderr:     1 | BEGIN { x = 09; }
// stderr:       |             ^~
// stderr:       = a leading 0 makes it octal
// stderr: <command line>:1:13: error: this number does not fit in 64 bits
// stderr:     1 | BEGIN { x = 18446744073709551616; }
// stderr:       |             ^~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:13: error: a character constant holds one to eight bytes
// stderr:     1 | BEGIN { x = 'much too long'; }
// stderr:       |             ^~~~~~~~~~~~~~~
// stderr:       = strings are written in double quotes: `"much too long"`
// stderr: <command line>:1:13: error: this quotation is not closed on its line
// stderr:     1 | BEGIN { x = "open; }
// stderr:       |             ^
// stderr: <command line>:1:9: error: this comment is never closed
// stderr:     1 | BEGIN { /* open }
// stderr:       |         ^~
// status: 1
