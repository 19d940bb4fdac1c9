// A function may aggregate and act, from a predicate too, and a constant argument stays a constant.
function void note(string format, int number)
{
	if (number == 0)
		return;
	printf(format, number);
	@numbers[number] = count();
}

function int is_large(int number)
{
	note("tested %d\n", number);
	return number > 2;
}

function int first_above(int least)
{
	for (this->number : @numbers) {
		for (this->other : @numbers) {
			if (this->number + this->other > least)
				return this->number * 10 + this->other;
		}
	}
	return -1;
}

BEGIN { zero = 0; note("%d\n", zero); }
BEGIN /is_large(1)/ { printf("never\n"); }
BEGIN /is_large(3)/ { printf("%d %d %d\n", first_above(3), first_above(4), first_above(6)); exit(0); }
// stdout: tested 1
// stdout: tested 3
// stdout: 13 33 -1
// stdout:
