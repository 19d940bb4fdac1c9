/*
 * sys_stat: a line of rates for each interval, like vmstat's.
 *
 * AT is the interval's end, in seconds. The next columns are means over the interval, and are in
 * CPUs, so that 1.00 is one CPU's worth: RUNQ threads waiting for a CPU, BUSY running, USR and SYS
 * those of them that are known to be outside and inside a system call, and IDLE.
 *
 * The others are per second: system calls, context switches and the involuntary ones, hard
 * interrupts, page faults and the major ones, KiB read from and written to disks, pages scanned for
 * reclaim, new processes and execs. A column whose events were not recorded has `-`.
 *
 * Example: dtq -s sys_stat -c 'make -j4' interval=500ms
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D parameter interval 1s "The time between lines"

enum { ELSEWHERE, QUEUED, RUNNING, USR, SYS, IDLE };

inline int has_calls = recorded("syscall:::entry");
inline int has_switches = recorded("sched:::off-cpu");
inline int has_runs = has_switches && recorded("sched:::on-cpu");
inline int has_modes = has_runs && has_calls && recorded("syscall:::return");
inline int has_queue = recorded("sched:::enqueue");
inline int has_interrupts = recorded("intr:hard::entry") || recorded("intr:vector::entry");
inline int has_io = recorded("io:::start");

/*
 * The thread-nanoseconds spent in a state are the times at which threads left it, less the times at
 * which they entered it. Times count from the start of the interval.
 */
int64_t since, spent[int], present[int];
int is_queued[int], has_idle, lines, lost_switches;
inline int64_t now = timestamp - since;
self int state, mode, has_left, came_unseen;
self int64_t time_away;

function void enter(int state)
{
	spent[state] -= now;
	present[state]++;
}

function void leave(int state)
{
	spent[state] += now;
	present[state]--;
}

BEGIN
{
	began = since = timestamp;
	if (!has_calls && !has_switches && !has_interrupts && !has_io &&
	    !recorded("vminfo:::as_fault") && !recorded("proc:::create")) {
		require("sched:::off-cpu");
	}
}

syscall:::entry, syscall:::return
/has_modes/
{
	self->mode = probename == "entry" && probefunc != "rt_sigreturn" ? SYS : USR;
}

sched:::on-cpu, sched:::off-cpu, syscall:::entry, syscall:::return, proc:::lwp-exit
/has_runs/
{
	if (self->has_left) {
		self->came_unseen = probename != "on-cpu";
		lost_switches += self->came_unseen;
	}
	self->has_left = probename == "off-cpu";
	/* Unlike timestamp, vtimestamp stands still while a tracer holds the thread. */
	if (recorded("vtimestamp")) {
		spent[self->state] -= self->came_unseen ? 0 : timestamp - vtimestamp - self->time_away;
		self->time_away = timestamp - vtimestamp;
	}
	leave(self->state);
	/* Some traces lose sight of a thread at its exit. */
	self->state = probename == "off-cpu" || probename == "lwp-exit" ? ELSEWHERE :
	    tid == 0 ? IDLE : self->mode ? self->mode : RUNNING;
	enter(self->state);
	has_idle |= tid == 0;
}

sched:::enqueue
/!is_queued[args[0]->pr_lwpid]/
{
	is_queued[args[0]->pr_lwpid] = 1;
	enter(QUEUED);
}

/* A thread may be woken while it is still running, and then waits for nothing. */
sched:::on-cpu, sched:::sleep, proc:::lwp-exit
/has_queue && is_queued[tid]/
{
	is_queued[tid] = 0;
	leave(QUEUED);
}

syscall:::entry                           { @counts["calls"] = sum(1); }
sched:::off-cpu                           { @counts["switches"] = sum(1); }
sched:::preempt                           { @counts["preemptions"] = sum(1); }
intr:hard::entry, intr:vector::entry      { @counts["interrupts"] = sum(1); }
vminfo:::as_fault                         { @counts["faults"] = sum(arg0); }
vminfo:::maj_fault                        { @counts["major"] = sum(arg0); }
vminfo:::scan                             { @counts["scanned"] = sum(arg0); }
proc:::create                             { @counts["forks"] = sum(1); }
proc:::exec-success                       { @counts["execs"] = sum(1); }

io:::start
/has_io && !(args[0]->b_flags & B_DISCARD)/
{
	@counts[args[0]->b_flags & B_READ ? "read" : "written"] = sum(args[0]->b_bcount);
}

/* A tracer's stop is taken off when it ends, which may be in the interval after its start. */
function double mean_threads(int state)
{
	int64_t time = spent[state] + present[state] * now;
	return time > 0 ? (double)time / now : 0;
}

function double load(int is_recorded, double threads)
{
	return is_recorded ? as_decimal(threads, 2) : NULL;
}

function double rate(int is_recorded, double events)
{
	return is_recorded ? as_decimal(events * 1e9 / now, 0) : NULL;
}

tick-$interval, END
/now > 0/
{
	row("rates",
	    "AT", as_seconds(timestamp - began, 3),
	    "RUNQ", load(has_queue, mean_threads(QUEUED)),
	    "BUSY", load(has_runs, mean_threads(RUNNING) + mean_threads(USR) + mean_threads(SYS)),
	    "USR", load(has_modes, mean_threads(USR)),
	    "SYS", load(has_modes, mean_threads(SYS)),
	    "IDLE", load(has_idle, mean_threads(IDLE)),
	    "SYSCALL", rate(has_calls, aggval(@counts["calls"])),
	    "CSW", rate(has_switches, aggval(@counts["switches"])),
	    "ICSW", rate(has_switches, aggval(@counts["preemptions"])),
	    "INTR", rate(has_interrupts, aggval(@counts["interrupts"])),
	    "FAULT", rate(recorded("vminfo:::as_fault"), aggval(@counts["faults"])),
	    "MAJOR", rate(recorded("vminfo:::maj_fault"), aggval(@counts["major"])),
	    "KIB IN", rate(has_io, aggval(@counts["read"]) / 1024.0),
	    "KIB OUT", rate(has_io, aggval(@counts["written"]) / 1024.0),
	    "SCAN", rate(recorded("vminfo:::scan"), aggval(@counts["scanned"])),
	    "FORK", rate(recorded("proc:::create"), aggval(@counts["forks"])),
	    "EXEC", rate(recorded("proc:::exec-success"), aggval(@counts["execs"])));
	spent[ELSEWHERE] = spent[QUEUED] = spent[RUNNING] = spent[USR] = spent[SYS] = spent[IDLE] = 0;
	since = timestamp;
	trunc(@counts);

	/* Other output ends a table, so the next row has a heading again. */
	if (is_live() && ++lines % 25 == 0) {
		printf("\n");
	}
}

END
{
	if (agglen(@counts) > 0) {
		printf("The events of the trace's last instant have no interval, and are left out.\n");
		trunc(@counts);
	}
	if (lost_switches) {
		printf("Switches missing from the trace, after which running is not counted: %d\n",
		    lost_switches);
	}
}
