// recorded() guards the use of a fact that the trace may lack.
// run: dtq -q -s recorded.d -r files.strace
// run: dtq -q -s recorded.d -r ../scripts/untimed.strace
// run: dtq -q -s recorded.d -r ../../traces/io_threads.data
syscall:::entry
{
	printf("time %d, date %d, ", recorded("timestamp"), recorded("walltimestamp"));
	printf("memory %d, cpu %s", recorded("memory"), recorded("cpu") && cpu >= 0 ? "known" : "unknown");
	exit(0);
}
// stdout: time 1, date 1, memory 1, cpu unknown
// stdout: time 0, date 0, memory 1, cpu unknown
// stdout: time 1, date 0, memory 0, cpu known
