struct point { int x, y; };

function struct point moved(struct point from, int by)
{
	from.x += by;
	return from;
}

function int count_parts(string list)
{
	int total;
	string part;
	for (part : split(list, ",")) {
		int fresh;
		fresh++;
		total += fresh;
	}
	return total;
}

function void show()
{
	total = 100;
	struct point start;
	start.y = 2;
	int x = 1, y = x + 1;
	if (x) {
		int y = 7;
		x = y;
	}
	printf("%d %d %d %d %d\n", moved(start, 5).x, moved(start, 5).y, start.x, x, y);
	printf("%d %d %d\n", count_parts("a,b,c"), count_parts("d"), total);
}

BEGIN { show(); exit(0); }
// stdout: 5 2 0 7 2
// stdout: 3 1 100
// stdout:
