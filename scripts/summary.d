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

uint64_t start;
int has_process[int], has_thread[int];
self uint64_t entered, running;
self int depth;
self uint64_t opened[int], inner[int];
uint64_t began[int64_t];

/* It is never 0, which stands for "not begun". */
inline uint64_t now = 1 + trace_time;
/* This leaves out the time for which a thread is stopped for its tracer. */
inline uint64_t cpu_clock = recorded("vtimestamp") ? vtimestamp : now;

inline int has_calls = recorded("syscall:::entry");
inline int has_returns = recorded("syscall:::return");
inline int has_processes = recorded("proc:::create");
inline int has_switches = recorded("sched:::off-cpu");
inline int has_samples = recorded("profile:::profile-97");
inline int has_disks = recorded("io:::start");
inline int has_slices = recorded("span:::entry");
inline int has_threads = has_calls || has_switches || has_samples || has_slices ||
    has_processes || recorded("proc:::exec-success");

inline string sampled_function = arg0 != 0 ? stringof(func(arg0)) : stringof(ufunc(arg1));

/* Not distinct(), to which an id that is in two traces would be one. */
function void count_thread()
{
	if (tid > 0 && !(has_process[pid] && has_thread[tid])) {
		@processes = sum(!has_process[pid]);
		@threads = sum(!has_thread[tid]);
		has_process[pid] = has_thread[tid] = 1;
	}
}

/* Whether the table has room for one more row. Each table begins with `this->rows = 0`. */
function int has_room()
{
	return ++this->rows <= row_limit[$top];
}

/* A time of 0 was not measured, as with strace without -T. */
function int64_t measured(int64_t time)
{
	return time > 0 ? as_duration(time) : NULL;
}

function string colon(string before, string after)
{
	return strjoin(strjoin(before, ":"), after);
}

BEGIN
{
	start = now;
	@traces = count();
}

syscall:::entry, sched:::off-cpu, proc:::create, proc:::exec-success, span:::entry
{
	count_thread();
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
	count_thread();
	@sample_weights[execname, sampled_function] = sum(1);
	@samples[execname, sampled_function] = count();
}

profile-*
/has_samples && !is_live()/
{
	count_thread();
	@sample_weights[execname, sampled_function] = sum(recorded("args->weight") ? args->weight : 1);
	@samples[execname, sampled_function] = count();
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
{
	if (in_parts) {
		printf("Traces: %d\n", aggval(@traces));
	} else {
		printf("Time: %s\n", recorded("timestamp") ? format_duration(now - start) : "not recorded");
	}
	printf("\nTotals%s:\n", has_processes ? " (process_tree)" : "");
	row("summary_totals", in_parts ? "TRACES" : NULL, aggval(@traces),
	    in_parts ? NULL : "TIME", recorded("timestamp") ? as_duration(now - start) : NULL,
	    has_threads ? "PROCESSES" : NULL, aggval(@processes),
	    has_threads ? "THREADS" : NULL, aggval(@threads),
	    has_processes ? "FORKS" : NULL, aggval(@created),
	    has_processes ? "EXECS" : NULL, recorded("proc:::exec-success") ? aggval(@executed) : NULL,
	    has_processes ? "EXITS" : NULL, recorded("proc:::exit") ? aggval(@exited) : NULL,
	    has_calls ? "CALLS" : NULL, aggsum(@calls),
	    has_switches ? "SWITCHES" : NULL, aggsum(@switches),
	    has_switches ? "INVOLUNTARY" : NULL, aggval(@preempted),
	    has_samples ? "SAMPLES" : NULL, aggsum(@samples),
	    has_disks ? "REQUESTS" : NULL, aggsum(@requests),
	    has_slices ? "SLICES" : NULL, aggsum(@slices), "OTHER", aggsum(@others));
}

END
/has_calls/
{
	printf("\nSystem calls (count_syscalls, errinfo, syscall_latency): %d\n", aggsum(@calls));
	this->rows = 0;
	for (this->name : @calls) {
		if (has_room()) {
			this->failed = aggval(@failures[this->name]);
			row("summary_calls", "CALLS", aggval(@calls[this->name]),
			    "FAILED", has_returns ? this->failed : NULL,
			    "TIME", measured(aggval(@call_time[this->name])), "SYSCALL", this->name);
		}
	}
	this->rows = 0;
	for (this->name : @callers) {
		if (has_room()) {
			row("summary_callers", "CALLS", aggval(@callers[this->name]),
			    "SHARE", as_percent(aggval(@callers[this->name]), aggsum(@callers)),
			    "NAME", this->name);
		}
	}
}

END
/has_switches/
{
	printf("\nSwitches (cpu_report, runq_latency, offcpu): %d, of which involuntary: %d\n",
	    aggsum(@switches), aggval(@preempted));
	this->rows = 0;
	for (this->name : @cpu_time) {
		if (has_room()) {
			row("summary_switches", "SWITCHES", aggval(@switches[this->name]),
			    "ON CPU", measured(aggval(@cpu_time[this->name])), "NAME", this->name);
		}
	}
}

END
/has_samples/
{
	printf("\nSamples (profile): %d\n", aggsum(@samples));
	this->rows = 0;
	for (this->name, this->function : @sample_weights) {
		if (has_room()) {
			this->weight = aggval(@sample_weights[this->name, this->function]);
			row("summary_samples", "SAMPLES", aggval(@samples[this->name, this->function]),
			    "SHARE", as_percent(this->weight, aggsum(@sample_weights)), "NAME", this->name,
			    "FUNCTION", this->function);
		}
	}
}

END
/has_disks/
{
	printf("\nDisk I/O (io_latency, iosnoop): %d\n", aggsum(@requests));
	this->rows = 0;
	for (this->name : @requests) {
		if (has_room()) {
			row("summary_disks", "REQUESTS", aggval(@requests[this->name]),
			    "SIZE", as_size(aggval(@bytes[this->name])),
			    "MEAN", measured(aggval(@latency[this->name])), "DEVICE", this->name);
		}
	}
}

END
/has_slices/
{
	printf("\nSlices (span_summary): %d\n", aggsum(@slices));
	this->rows = 0;
	for (this->name : @self_time) {
		if (has_room()) {
			row("summary_slices", "COUNT", aggval(@slices[this->name]),
			    "SELF", as_duration(aggval(@self_time[this->name])), "SLICE", this->name);
		}
	}
}

END
/agglen(@others) > 0/
{
	this->has_requests = aggval(@others["event", "", "", "request"]) > 0;
	printf("\nOther probes (dtq info%s): %d\n",
	    this->has_requests ? "; http_summary for an access log" : "", aggsum(@others));
	this->rows = 0;
	for (this->provider, this->module, this->function, this->name : @others) {
		if (has_room()) {
			this->count = aggval(@others[this->provider, this->module, this->function, this->name]);
			row("summary_probes", "FIRINGS", this->count, "PROBE",
			    colon(colon(this->provider, this->module), colon(this->function, this->name)));
		}
	}
	trunc(@others, row_limit[$top]);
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
