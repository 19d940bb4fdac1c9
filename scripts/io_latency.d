/*
 * io_latency: how long disk I/O takes, by device and operation.
 *
 * Prints a table, and then a histogram for each of its rows. The time runs from the request to its
 * completion, so it includes the wait in the kernel's queue. Two peaks often mean a cache that is
 * sometimes missed; iosnoop shows the slow ones one by one.
 *
 * Buffered writes reach the disk later, from the kernel's own threads, so only a trace of the whole
 * system has them. Live, this needs root.
 *
 * Example: dtq -s io_latency -c ./app
 */

#pragma D option quiet
#pragma D option aggsortkey
#pragma D parameter name "" "Only I/O that threads of this name ask for"
#pragma D parameter device "" "Only this device, such as sda"

/* By the I/O's arg0, plus 1 so that a time of 0 counts. It completes in another thread. */
uint64_t began[int64_t];
int64_t pending;

function void measure(string device, string op, int64_t time)
{
	@requests[device, op] = count();
	@bytes[device, op] = sum(args[0]->b_bcount);
	@mean[device, op] = avg(time);
	@median[device, op] = percentile(time, 50);
	@p99[device, op] = percentile(time, 99);
	@longest[device, op] = max(time);
	@spread[device, op] = quantize(time / 1000);
}

function void show(string device, string op)
{
	row("disk_latency", "DEVICE", device, "OP", op, "COUNT", aggval(@requests[device, op]),
	    "SIZE", as_size(aggval(@bytes[device, op])), "MEAN", as_duration(aggval(@mean[device, op])),
	    "MEDIAN", as_duration(aggval(@median[device, op])),
	    "P99", as_duration(aggval(@p99[device, op])),
	    "MAX", as_duration(aggval(@longest[device, op])));
}

io:::start
/($device == "" || args[1]->dev_statname == $device) && is_named[$name]/
{
	began[arg0] = timestamp + 1;
	pending++;
}

io:::done
/began[arg0]/
{
	measure(args[1]->dev_statname, io_operation[args[0]->b_flags, args[0]->b_bcount],
	    timestamp + 1 - began[arg0]);
	began[arg0] = 0;
	pending--;
}

END
{
	for (this->device, this->op : @requests) {
		show(this->device, this->op);
	}
	if (agglen(@requests) == 0) {
		printf("No I/O was completed.\n");
	}
	if (pending > 0) {
		printf("Not complete when the trace ended: %d.\n", pending);
	}
	printa("\n%s %s, in microseconds:\n%@d", @spread);
}
