// Values and labels are fields. A label that a record lacks is empty, or what --default gives.
// args: -q -r ../../traces/cpu.pprof --default request_id=-1
event:::sample
{
	printf("%d %d \"%s\" %d\n", args->samples, args->cpu, args->route, args->request_id);
}
// stdout: 3 30000002 "/cart" -1
// stdout: 1 60000000 "/pay" 7
// stdout: 1 10000000 "" -1
// stdout:
