// What is never called, or is ruled out by a constant argument, has no bearing on the script.
function void widens() { y = 1.5; @mean = avg(1.5); }
function void clashes() { y = "text"; @mean["key"] = count(); }
function int reads() { return y; }

function int64_t per(int64_t amount, int64_t n)
{
	if (n == 0)
		return 0;
	return amount / n;
}

BEGIN { y = 7; @mean = avg(1); @mean = avg(2); printf("%d %d\n", y / 2, per(y, 0)); exit(0); }
// stdout: 3 0
// stdout:
// stdout:                 1
