// NULL and a unit reach a cell through `?:`, inlines and functions. Each test is evaluated once.
int n;
inline int64_t if_odd[int64_t x] = n % 2 ? x : NULL;
inline int64_t never[int64_t x] = 0 ? x : NULL;

function int64_t mean(int64_t total, int64_t count)
{
	if (count == 0) {
		return NULL;
	}
	return as_duration(total / count);
}

function void add(string name, int64_t size)
{
	row("sizes", "NAME", name, "SIZE", size);
}

function void show()
{
	row("t", "ONCE", n++ == 1 ? NULL : n, "INLINE", if_odd[as_size(2048)], "NEVER", never[as_size(1)],
	    "MEAN", mean(3000, n - 1), "ZERO", n == 1 ? 0 : NULL, "REAL", n == 2 ? 1.5 : NULL,
	    "TEXT", n == 3 ? NULL : "x");
}

BEGIN {
	show();
	show();
	show();
	add("some", n ? as_size(4096) : NULL);
	add(NULL, !n ? as_size(4096) : NULL);
	exit(0);
}
// run: dtq -qs absent.d
// run: dtq -qs absent.d --format csv
// stdout: ONCE   INLINE  NEVER    MEAN  ZERO  REAL  TEXT
// stdout:    1  2.00KiB      -       -     0     -  x
// stdout:    -        -      -  3.00us     -   1.5  x
// stdout:    3  2.00KiB      -  1.50us     -     -  -
// stdout:
// stdout: NAME     SIZE
// stdout: some  4.00KiB
// stdout: -           -
// stdout:
// stdout: table,ONCE,INLINE,NEVER,MEAN,ZERO,REAL,TEXT,NAME,SIZE
// stdout: t,1,2048,,,0,,x,,
// stdout: t,,,,3000,,1.5,x,,
// stdout: t,3,2048,,1500,,,,,
// stdout: sizes,,,,,,,,some,4096
// stdout: sizes,,,,,,,,,
