// Compact switches get the task that leaves from the switch before, and wakings their waker.
// args: -q -r ../../traces/shop.pftrace
event:::sched_switch
{
	printf("%d %s/%d -> %s/%d\n", timestamp / 1000, args->prev_comm, args->prev_pid,
	    args->next_comm, args->next_pid);
}

sched:::wakeup { printf("%s wakes %d\n", execname, args[0]->pr_lwpid); }
sched:::off-cpu /tid > 0/ { printf("  %s %d/%d of %d leaves\n", execname, pid, tid, ppid); }
syscall:::entry { printf("%s(%d, %d)\n", probefunc, arg0, arg2); }
syscall:::return { printf("%s = %d\n", probefunc, arg0); }
io:::start { printf("%d bytes to %d,%d\n", args[0]->b_bcount, args[1]->dev_major, args[1]->dev_minor); }
event:::till_open { printf("drawer %d\n", args->drawer); }
// stdout: 5010 <unknown>/-1 -> shop/100
// stdout: write(4, 512)
// stdout: 4096 bytes to 8,16
// stdout: write = 512
// stdout: shop wakes 101
// stdout: 5030 shop/100 -> worker/101
// stdout:   shop 100/100 of 1 leaves
// stdout: 5040 packer/101 -> shop/100
// stdout:   packer 100/101 of 1 leaves
// stdout: drawer -2
// stdout: 5050 shop/100 -> swapper/0/0
// stdout:   shop 100/100 of 1 leaves
// stdout:
