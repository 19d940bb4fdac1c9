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
// stdout: 1700000000000100000 käufer[1000000007] sample
// stdout: 1700000000000200000 main[41] from 1700000000000050000 for 150000: com.shop.Cart full 3000000 -5 64 0.5
// stdout:               com.shop.Cart.add
// stdout: 1700000000000300000 main[41] sample
// stdout: 1700000001000100000 käufer[1000000007] sample
// stdout: 1700000001000200000 main[41] from 1700000001000050000 for 150000: com.shop.Cart full 3000000 -5 64 0.5
// stdout:               com.shop.Cart.pay
// stdout: 1700000001000300000 main[41] sample
// stdout:
// stderr: <command line>:1:1: error: `event:::shop.Unused` matches no probe in this Flight Recorder file
// stderr:     1 | event:::shop.Unused { @ = count(); }
// stderr:       | ^~~~~~~~~~~~~~~~~~~
// stderr:       = `dtq -l` lists a trace's probes, and -Z lets a description match none
// status: 1
