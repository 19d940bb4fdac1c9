// Errors name the line before preprocessing; without -C, a directive is refused.
// run: dtq -C -I include -s preprocessor_lines.d
// run: dtq -s preprocessor_lines.d
#include <units.h>

BEGIN { trace(missing); }
// stderr: preprocessor_lines.d:6:15: error: `missing` has not been assigned or declared
// stderr:     6 | BEGIN { trace(missing); }
// stderr:       |               ^~~~~~~
// stderr:       = a variable must be assigned or declared above the place where it is read
// stderr: preprocessor_lines.d:4:2: error: `#include` is no directive of D
// stderr:     4 | #include <units.h>
// stderr:       |  ^~~~~~~
// stderr:       = give -C to run the C preprocessor first; comments are written /* so */ or // so
// status: 1
