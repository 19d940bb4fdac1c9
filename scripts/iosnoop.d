/*
 * iosnoop: each disk I/O, with who asked for it and how long it took.
 *
 * Prints a row when an I/O is complete. Its latency includes the wait in the kernel's queue.
 * SECTOR counts 512 bytes from the start of the whole disk. A "-" is what the trace cannot tell of
 * an I/O that began before it.
 *
 * Buffered writes reach the disk later, from the kernel's own threads, so only a trace of the whole
 * system has them. Live, this needs root.
 *
 * Example: dtq -s iosnoop -c ./app threshold=10ms
 */

#pragma D option quiet
#pragma D parameter threshold 0ms "Only I/O that takes at least this long"
#pragma D parameter name "" "Only I/O that threads of this name ask for"
#pragma D parameter device "" "Only this device, such as sda"

uint64_t start;
int64_t pending;

/* By the I/O's arg0. It completes in whichever thread is interrupted, so `self` will not do. */
uint64_t began[int64_t];
pid_t asker[int64_t];
string asker_name[int64_t];

inline int is_on_device = $device == "" || args[1]->dev_statname == $device;

BEGIN
{
	start = timestamp;
}

io:::start
/is_on_device && is_named[$name]/
{
	began[arg0] = timestamp;
	asker[arg0] = pid;
	asker_name[arg0] = execname;
	pending++;
}

io:::done
/is_on_device/
{
	this->is_known = asker_name[arg0] != NULL;
	this->latency = timestamp - began[arg0];
	if (this->is_known ? this->latency >= $threshold : $name == "" && $threshold == 0) {
		row("disk_ios", "TIME", seconds_since(start),
		    "PID", this->is_known ? as_key(asker[arg0]) : NULL, "NAME", asker_name[arg0],
		    "DEVICE", args[1]->dev_statname, "OP", io_operation[args[0]->b_flags, args[0]->b_bcount],
		    "SECTOR", as_key(args[0]->b_blkno), "BYTES", args[0]->b_bcount,
		    "LATENCY", this->is_known ? as_duration(this->latency) : NULL,
		    "RESULT", result_name(args[0]->b_error));
	}
	pending -= this->is_known;
	began[arg0] = asker[arg0] = 0;
	asker_name[arg0] = NULL;
}

END
/pending > 0/
{
	printf("Not complete when the trace ended: %d.\n", pending);
}
