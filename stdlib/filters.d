/*
 * What the parameters `name` and `top` of the bundled scripts mean.
 *
 * Provides: is_named row_limit print_rows_left_out
 */

/* Linux keeps only 15 bytes of a thread's name. */
inline int is_named[string name] =
    name == "" || execname == name || (strlen(execname) == 15 && index(name, execname) == 0);

inline int row_limit[int64_t top] = top > 0 && top < 0x7fffffff ? top : 0x7fffffff;

function void print_rows_left_out(int64_t rows, int64_t top)
{
	if (rows > row_limit[top]) {
		printf("Rows left out: %d. Use top=0 for all.\n", rows - top);
	}
}
