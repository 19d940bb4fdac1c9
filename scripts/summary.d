/*
 * summary: one page on whatever a trace holds.
 *
 * The first thing to run on a trace that you know nothing about. It has a section for each kind of
 * event that the trace holds, which names the script to go on with, and ends with the kinds that it
 * does not hold.
 *
 * Live, it takes what your privileges allow, with samples at 97 Hz. Under --each, it adds up the
 * traces, and tells their number in place of the time.
 *
 * Example: dtq -s summary -r perf.data
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter top 5 "The most rows of each table; 0 for all"

inline int top = row_limit[$top];

uint64_t start;
int has_process[int], has_thread[int];
self uint64_t entered, running;
self int depth;
self uint64_t opened[int], inner[int];
uint64_t began[int64_t];

/* It is never 0, which stands for "not begun". */
inline uint64_t now = 1 + (recorded("timestamp") ? timestamp : 0);
/* This leaves out the time for which a thread is stopped for its tracer. */
inline uint64_t cpu_clock = recorded("vtimestamp") ? vtimestamp : now;

inline int has_calls = recorded("syscall:::entry");
inline int has_returns = recorded("syscall:::return");
inline int has_processes = recorded("proc:::create");
inline int has_switches = recorded("sched:::off-cpu");
inline int has_samples = recorded("profile:::profile-97");
inline int has_disks = recorded("io:::start");
inline int has_slices = recorded("span:::entry");

inline string function = arg0 != 0 ? stringof(func(arg0)) : stringof(ufunc(arg1));

BEGIN
{
	start = now;
	@traces = count();
}

/* Not distinct(), to which an id that is in two traces would be one. */
syscall:::entry, sched:::off-cpu, proc:::create, proc:::exec-success, profile-*, span:::entry
/tid > 0 && !(has_process[pid] && has_thread[tid])/
{
	@processes = sum(!has_process[pid]);
	@threads = sum(!has_thread[tid]);
	has_process[pid] = has_thread[tid] = 1;
}

proc:::create { @created = count(); }
proc:::exec-success { @executed = count(); }
proc:::exit { @exited = count(); }

syscall:::entry
{
	@calls[probefunc] = count();
	@callers[execname] = count();
	self->entered = now;
}

syscall:::return
{
	@failures[probefunc] = sum(errno != 0);
	@call_time[probefunc] = sum(self->entered ? now - self->entered : 0);
	self->entered = 0;
}

sched:::on-cpu
{
	self->running = cpu_clock;
}

sched:::preempt
/tid != 0/
{
	@preempted = count();
}

/* Thread 0 is the idle loop. */
sched:::off-cpu
/tid != 0/
{
	@switches[execname] = count();
	@cpu_time[execname] = sum(self->running ? cpu_clock - self->running : 0);
	self->running = 0;
}

/* A recording's samples are taken as they are, at whatever rate. */

profile-97
/has_samples && is_live()/
{
	@samples[execname, function] = count();
}

profile-*
/has_samples && !is_live()/
{
	@samples[execname, function] = count();
}

io:::start
{
	@requests[args[1]->dev_statname] = count();
	@bytes[args[1]->dev_statname] = sum(args[0]->b_bcount);
	began[arg0] = now;
}

io:::done
/began[arg0]/
{
	@latency[args[1]->dev_statname] = avg(now - began[arg0]);
	began[arg0] = 0;
}

span:::entry
{
	self->opened[++self->depth] = now;
	self->inner[self->depth] = 0;
}

span:::return
/self->depth > 0/
{
	this->time = now - self->opened[self->depth];
	@self_time[probefunc] = sum(this->time - self->inner[self->depth]);
	@slices[probefunc] = count();
	self->inner[--self->depth] += this->time;
}

/* Whatever has no section of its own. Live, this would enable every tracepoint. */
:::
/!is_live() && probeprov != "dtrace" && probeprov != "syscall" && probeprov != "proc" &&
    probeprov != "sched" && probeprov != "profile" && probeprov != "io" && probeprov != "snapshot" &&
    !(probeprov == "span" && (probename == "entry" || probename == "return"))/
{
	@others[probeprov, probemod, probefunc, probename] = count();
}

END
/!in_parts/
{
	printf("Time: %s\n", recorded("timestamp") ? format_duration(now - start) : "not recorded");
}

END
{
	if (in_parts) {
		printf("Traces: %d\n", aggval(@traces));
	}
	if (aggval(@threads) > 0) {
		printf("Seen: processes %d, threads %d\n", aggval(@processes), aggval(@threads));
	}
	if (has_processes) {
		printf("Processes (process_tree): forks %d, execs %s, exits %s\n", aggval(@created),
		    recorded("proc:::exec-success") ? lltostr(aggval(@executed)) : "not recorded",
		    recorded("proc:::exit") ? lltostr(aggval(@exited)) : "not recorded");
	}
}

/* A time of 0 was not measured, as with strace without -T. */
END
/has_calls/
{
	printf("\nSystem calls (count_syscalls, errinfo, syscall_latency): %d\n", aggsum(@calls));
	printf("%10s %8s %8s  %s\n", "CALLS", "FAILED", "TIME", "SYSCALL");
	this->rows = 0;
	for (this->name : @calls) {
		this->time = aggval(@call_time[this->name]);
		if (++this->rows <= top) {
			printf("%10d %8s %8s  %s\n", aggval(@calls[this->name]),
			    has_returns ? lltostr(aggval(@failures[this->name])) : "-",
			    this->time > 0 ? format_duration(this->time) : "-", this->name);
		}
	}
	printf("%10s %8s %8s  %s\n", "CALLS", "SHARE", "", "NAME");
	this->rows = 0;
	for (this->name : @callers) {
		if (++this->rows <= top) {
			printf("%10d %8s %8s  %s\n", aggval(@callers[this->name]),
			    format_percent(aggval(@callers[this->name]), aggsum(@callers)), "", this->name);
		}
	}
}

END
/has_switches/
{
	printf("\nSwitches (cpu_report, runq_latency, offcpu): %d, of which involuntary: %d\n",
	    aggsum(@switches), aggval(@preempted));
	printf("%10s %8s  %s\n", "SWITCHES", "ON CPU", "NAME");
	this->rows = 0;
	for (this->name : @cpu_time) {
		this->time = aggval(@cpu_time[this->name]);
		if (++this->rows <= top) {
			printf("%10d %8s  %s\n", aggval(@switches[this->name]),
			    this->time > 0 ? format_duration(this->time) : "-", this->name);
		}
	}
}

END
/has_samples/
{
	printf("\nSamples (profile): %d\n", aggsum(@samples));
	printf("%10s %8s  %-16s %s\n", "SAMPLES", "SHARE", "NAME", "FUNCTION");
	this->rows = 0;
	for (this->name, this->function : @samples) {
		if (++this->rows <= top) {
			this->count = aggval(@samples[this->name, this->function]);
			printf("%10d %8s  %-16s %s\n", this->count, format_percent(this->count, aggsum(@samples)),
			    this->name, this->function);
		}
	}
}

END
/has_disks/
{
	printf("\nDisk I/O (io_latency, iosnoop): %d\n", aggsum(@requests));
	printf("%10s %8s %8s  %s\n", "REQUESTS", "SIZE", "MEAN", "DEVICE");
	this->rows = 0;
	for (this->name : @requests) {
		this->time = aggval(@latency[this->name]);
		if (++this->rows <= top) {
			printf("%10d %8s %8s  %s\n", aggval(@requests[this->name]),
			    format_size(aggval(@bytes[this->name])),
			    this->time > 0 ? format_duration(this->time) : "-", this->name);
		}
	}
}

END
/has_slices/
{
	printf("\nSlices (span_summary): %d\n", aggsum(@slices));
	printf("%10s %8s  %s\n", "COUNT", "SELF", "SLICE");
	this->rows = 0;
	for (this->name : @self_time) {
		if (++this->rows <= top) {
			printf("%10d %8s  %s\n", aggval(@slices[this->name]),
			    format_duration(aggval(@self_time[this->name])), this->name);
		}
	}
}

END
/agglen(@others) > 0/
{
	printf("\nOther probes (dtq info): %d\n", aggsum(@others));
	printf("%10s  %s\n", "FIRINGS", "PROBE");
	trunc(@others, top);
	printa("%@10d  %s:%s:%s:%s\n", @others);
}

END
{
	trunc(@traces);
	trunc(@processes);
	trunc(@threads);
	trunc(@created);
	trunc(@executed);
	trunc(@exited);
	trunc(@preempted);
	this->absent = strjoin(strjoin(
	    strjoin(has_calls ? "" : ", system calls", has_processes ? "" : ", processes"),
	    strjoin(has_switches ? "" : ", switches", has_samples ? "" : ", samples")),
	    strjoin(has_disks ? "" : ", disk I/O", has_slices ? "" : ", slices"));
	if (this->absent != "") {
		printf("\nNot in this trace: %s.\n", substr(this->absent, 2));
	}
}
