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

inline string operation[int flags] =
    flags & B_DISCARD ? "discard" : flags & B_READ ? "read" :
    flags & B_FLUSH && args[0]->b_bcount == 0 ? "flush" : "write";

io:::start
/($device == "" || args[1]->dev_statname == $device) && is_named[$name]/
{
	began[arg0] = timestamp + 1;
	pending++;
}

io:::done
/began[arg0]/
{
	this->time = timestamp - (began[arg0] - 1);
	this->device = args[1]->dev_statname;
	this->op = operation[args[0]->b_flags];
	@requests[this->device, this->op] = count();
	@bytes[this->device, this->op] = sum(args[0]->b_bcount);
	@mean[this->device, this->op] = avg(this->time);
	@median[this->device, this->op] = percentile(this->time, 50);
	@p99[this->device, this->op] = percentile(this->time, 99);
	@longest[this->device, this->op] = max(this->time);
	@spread[this->device, this->op] = quantize(this->time / 1000);
	began[arg0] = 0;
	pending--;
}

END
{
	printf("%-10s %-7s %9s %9s %8s %8s %8s %8s\n", "DEVICE", "OP", "COUNT", "SIZE", "MEAN", "MEDIAN",
	    "P99", "MAX");
	for (this->device, this->op : @requests) {
		printf("%-10s %-7s %9d %9s %8s %8s %8s %8s\n", this->device, this->op,
		    aggval(@requests[this->device, this->op]),
		    format_size(aggval(@bytes[this->device, this->op])),
		    format_duration(aggval(@mean[this->device, this->op])),
		    format_duration(aggval(@median[this->device, this->op])),
		    format_duration(aggval(@p99[this->device, this->op])),
		    format_duration(aggval(@longest[this->device, this->op])));
	}
	if (pending > 0) {
		printf("Not complete when the trace ended: %d.\n", pending);
	}
	printa("\n%s %s, in microseconds:\n%@d", @spread);
}
