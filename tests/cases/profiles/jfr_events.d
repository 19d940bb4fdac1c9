// An event fires when it ends, in its thread. Times are nanoseconds, and constants have their names.
// run: dtq -q -s jfr_events.d -r ../../traces/cart.jfr
// A type that is declared but was not recorded has no probe.
// run: dtq -q -n 'event:::shop.Unused { @ = count(); }' -r ../../traces/cart.jfr
event:::sample
{
	printf("%d %s[%d] sample\n", walltimestamp, execname, tid);
}

event:::shop.Wait
{
	printf("%d %s[%d] from %d for %d: %s %s %d %d %d %.1f", walltimestamp, execname, tid,
	    args->startTime, args->duration, args->lock, args->reason, args->limit, args->change,
	    args->heap.used, args->heap.share);
	ustack(1);
}
// stderr: jfr_events.d:14:23: error: %f takes a floating-point number, not `int64_t`
// stderr:    14 |      args->heap.used, args->heap.share);
// stderr:       |                       ^~~~~~~~~~~~~~~~
// stderr:       = use %d
// stderr: <command line>:1:1: error: `event:::shop.Unused` matches no probe in this Flight Recorder file
// stderr:     1 | event:::shop.Unused { @ = count(); }
// stderr:       | ^~~~~~~~~~~~~~~~~~~
// stderr:       = `dtq -l` lists a trace's probes, and -Z lets a description match none
// status: 1
