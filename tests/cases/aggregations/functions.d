// At the end each aggregation prints, in the order of the script; avg() rounds towards 0.
// args: -q -r values.strace
syscall::lseek:entry
{
	@count = count();
	@sum = sum(arg1);
	@min = min(arg1);
	@max = max(arg1);
	@avg = avg(arg1);
	@negative = avg(-arg1);
}
// stdout:
// stdout:                 5
// stdout:                22
// stdout:                -3
// stdout:                20
// stdout:                 4
// stdout:                -4
