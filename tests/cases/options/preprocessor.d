// -C runs the preprocessor, with the macros of -D and -U and the folders of -I.
// args: -q -C -D SCALE=3 -D FLAG -D GONE -U GONE -I include
#include <units.h>

BEGIN
{
#if defined(FLAG) && !defined(GONE)
	linux = KILO(SCALE);
	printf("%d\n", linux);
#endif
	exit(0);
}
// stdout: 3000
// stdout:
