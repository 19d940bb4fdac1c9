// Without a trace, ticks follow the real clock until exit().
tick-1ms /++ticks == 3/
{
	printf("%d\n", ticks);
	exit(0);
}
// stdout: 3
// stdout:
