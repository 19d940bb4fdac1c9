// run: cd / && dtq -qs "$OLDPWD/libraries.d"; cd "$OLDPWD"
// run: printf '#pragma D depends_on library lib/broken.d\nBEGIN { trace(broken(1)); }' | dtq -s -
// run: printf '#pragma D depends_on library lib/broken.d\nBEGIN { exit(0); }' | dtq -s -
// run: printf '#pragma D depends_on library unit.d\n#pragma D depends_on library procfs.d\nBEGIN { exit(0); }' | dtq -qs -
#pragma D depends_on library lib/units.d
#pragma D depends_on library "lib/scale.d"

BEGIN { printf("%g\n", kilobytes(1500)); exit(0); }
// stdout: 1.5
// stdout:
// stdout:
// stderr: lib/broken.d:3:13: error: `missing` has not been assigned or declared
// stderr:     3 |  return x + missing;
// stderr:       |             ^~~~~~~
// stderr:       = a variable must be assigned or declared above the place where it is read
// stderr:       = through the call of broken() at <stdin>:2:15
// stderr: lib/broken.d:3:13: error: `missing` has not been assigned or declared
// stderr:     3 |  return x + missing;
// stderr:       |             ^~~~~~~
// stderr:       = a variable must be assigned or declared above the place where it is read
// stderr: <stdin>:1:30: warning: there is no library `unit.d`
// stderr:     1 | #pragma D depends_on library unit.d
// stderr:       |                              ^~~~~~
// stderr:       = put it beside the script, or give its folder with -L
