/*
 * summary: one page on whatever a trace holds.
 *
 * The first thing to run on a file that you know nothing about, and what `dtq -r FILE` runs. It has
 * a section for each kind of event that the file holds, which names the script to go on with. For a
 * trace of the kernel it ends with the kinds that are not there. For a profile, a log or a trace of
 * spans, it ends with the commands to run next.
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
string first_date, last_date;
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
inline int has_spans = recorded("args[0]->parent", "span:::end");
inline int has_profile = recorded("args->unit", "profile:::profile-*");
inline int has_tasks = has_calls || has_switches || has_processes ||
    recorded("proc:::exec-success") || (has_samples && !has_profile);
inline int has_threads = has_tasks || has_slices;

/* A tracepoint has a module, which a log's event lacks. In parts, END cannot tell them apart. */
inline int has_tracepoints = !in_parts && recorded("event:?*::");
inline int is_system = is_live() || has_tasks || has_disks || has_tracepoints;
inline int is_log = !is_system && !has_profile && !recorded("span:::") && recorded("event:::");
inline int has_async = !is_system && !has_spans && recorded("span:::end");
inline int is_pytorch = recorded("span:kernel::entry");
inline int is_clang = recorded("span::ExecuteCompiler:entry");
inline int is_access_log = is_log && recorded("args->status", "event:::request") &&
    recorded("args->path", "event:::request") && recorded("args->protocol", "event:::request") &&
    recorded("args->client", "event:::request") && recorded("args->bytes", "event:::request");
inline int has_levels = is_log && recorded("args->level", "event:::");
inline int has_programs = is_log && recorded("args->program", "event:::");
inline int has_dates = !is_system && recorded("walltimestamp");
/* Such as syslog's, which have no year. They can only be shown as they are written. */
inline int has_written_dates = is_log && !has_dates && !in_parts && recorded("timestamp") &&
    recorded("args->time", "event:::");

inline string sampled_function = arg0 != 0 ? stringof(func(arg0)) : stringof(ufunc(arg1));
inline string sampled_name = has_profile ? "" : execname;

/* Not distinct(), to which an id that is in two traces would be one. */
function void count_thread()
{
	/* A thread 0 without a process is the kernel's idle one. CMake calls its only thread 0. */
	int thread = tid == 0 ? -pid : tid;

	if ((tid > 0 || (tid == 0 && pid > 0)) && !(has_process[pid] && has_thread[thread])) {
		@processes = sum(!has_process[pid]);
		@threads = sum(!has_thread[thread]);
		has_process[pid] = has_thread[thread] = 1;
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

function void suggest(string command, string purpose)
{
	printf("  dtq %-*s  # %s\n", is_log ? 51 : has_profile ? 33 : 24, command, purpose);
}

BEGIN
{
	start = now;
	@traces = count();
}

syscall:::entry, sched:::off-cpu, proc:::create, proc:::exec-success, span:::entry
/has_threads/
{
	count_thread();
}

proc:::create { @created = count(); }
proc:::exec-success { @executed = count(); }
proc:::exit { @exited = count(); }

syscall:::entry
/has_calls/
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
/has_switches && tid != 0/
{
	@preempted = count();
}

/* Thread 0 is the idle loop. */
sched:::off-cpu
/has_switches && tid != 0/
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
	if (has_profile) {
		@units[args->unit] = sum(args->weight);
	} else {
		count_thread();
	}
	@sample_weights[sampled_name, sampled_function] =
	    sum(recorded("args->weight") ? args->weight : 1);
	@samples[sampled_name, sampled_function] = count();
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

/* clang adds its own sums as slices, such as "Total Frontend". */
span:::return
/self->depth > 0/
{
	this->time = now - self->opened[self->depth];
	if (!is_clang || !startswith(probefunc, "Total ")) {
		@self_time[probefunc] = sum(this->time - self->inner[self->depth]);
		@slices[probefunc] = count();
	}
	self->inner[--self->depth] += this->time;
}

span:kernel::return
/is_pytorch/
{
	@kernel_time[probefunc] = sum(args[0]->duration);
	@kernels[probefunc] = count();
}

span:::end
/(has_spans || has_async) && present(args[0]->duration)/
{
	@span_time[probemod, probefunc] = sum(args[0]->duration);
	@spans[probemod, probefunc] = count();
	if (has_spans) {
		@services = distinct(probemod);
		@roots = sum(args[0]->parent == 0);
		@failed_spans = sum(args[0]->failed);
	}
}

event:::
/is_log/
{
	if (has_levels) {
		@levels[field_text("level")] = count();
	}
	if (has_programs) {
		@programs[field_text("program")] = count();
	}
	if (has_written_dates && present(args->time)) {
		last_date = field_text("time");
		first_date = first_date == "" ? last_date : first_date;
	}
}

event:::request
/is_access_log/
{
	@statuses[field_text("status")] = count();
}

event:::, span:::
/has_dates/
{
	@first_date = min(walltimestamp);
	@last_date = max(walltimestamp);
}

/* Whatever has no section of its own. Live, this would enable every tracepoint. */
:::
/!is_live() && probeprov != "dtrace" && probeprov != "syscall" && probeprov != "proc" &&
    probeprov != "sched" && probeprov != "profile" && probeprov != "io" && probeprov != "snapshot" &&
    !(probeprov == "span" && (probename == "entry" || probename == "return")) &&
    !((has_spans || has_async) && probeprov == "span" &&
    (probename == "begin" || probename == "end")) &&
    !(has_profile && probeprov == "event" && probename == "sample")/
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
	if (aggval(@last_date) > 0) {
		first_date = strftime("%F %T %Z", aggval(@first_date));
		last_date = strftime("%F %T %Z", aggval(@last_date));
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
	    has_slices ? "SLICES" : NULL, aggsum(@slices),
	    has_spans ? "SERVICES" : NULL, aggval(@services),
	    has_spans ? "ROOTS" : NULL, aggval(@roots),
	    has_spans || has_async ? "SPANS" : NULL, aggsum(@spans),
	    has_spans ? "FAILED" : NULL, aggval(@failed_spans),
	    is_log ? "EVENTS" : is_system || has_slices ? "OTHER" : NULL, aggsum(@others),
	    has_dates || has_written_dates ? "FIRST" : NULL, first_date,
	    has_dates || has_written_dates ? "LAST" : NULL, last_date);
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
	printf("\nSamples (profile): %d", aggsum(@samples));
	for (this->unit : @units) {
		this->weight = aggval(@units[this->unit]);
		if (this->unit == "nanoseconds" || this->unit == "bytes") {
			printf(", which stand for %s",
			    this->unit == "bytes" ? format_size(this->weight) : format_duration(this->weight));
		}
	}
	printf("\n");
	this->rows = 0;
	for (this->name, this->function : @sample_weights) {
		if (has_room()) {
			this->weight = aggval(@sample_weights[this->name, this->function]);
			row("summary_samples", "SAMPLES", aggval(@samples[this->name, this->function]),
			    "SHARE", as_percent(this->weight, aggsum(@sample_weights)),
			    has_profile ? NULL : "NAME", this->name, "FUNCTION", this->function);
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
/is_pytorch/
{
	printf("\nGPU kernels (gpu_summary): %d\n", aggsum(@kernels));
	this->rows = 0;
	for (this->name : @kernel_time) {
		if (has_room()) {
			row("summary_kernels", "COUNT", aggval(@kernels[this->name]),
			    "TOTAL", as_duration(aggval(@kernel_time[this->name])), "KERNEL", this->name);
		}
	}
}

END
/(has_spans || has_async) && agglen(@spans) > 0/
{
	printf("\n%s (span_summary): %d\n", has_spans ? "Spans" : "Asynchronous spans", aggsum(@spans));
	this->rows = 0;
	for (this->module, this->name : @span_time) {
		if (has_room()) {
			row("summary_spans", "COUNT", aggval(@spans[this->module, this->name]),
			    "TOTAL", as_duration(aggval(@span_time[this->module, this->name])),
			    has_spans ? "SERVICE" : "CATEGORY", this->module, "SPAN", this->name);
		}
	}
}

/* The events of a log without names are all called `row`, which is not worth a table. */
END
/is_log && aggsum(@others) > aggval(@others["event", "", "", "row"]) + aggsum(@statuses)/
{
	printf("\nNames of events: %d\n", agglen(@others));
	this->rows = 0;
	for (this->provider, this->module, this->function, this->name : @others) {
		if (has_room()) {
			this->count = aggval(@others[this->provider, this->module, this->function, this->name]);
			row("summary_events", "EVENTS", this->count,
			    "SHARE", as_percent(this->count, aggsum(@others)), "NAME", this->name);
		}
	}
}

END
/is_access_log && agglen(@statuses) > 0/
{
	printf("\nRequests (http_summary): %d\n", aggsum(@statuses));
	this->rows = 0;
	for (this->name : @statuses) {
		if (has_room()) {
			row("summary_statuses", "REQUESTS", aggval(@statuses[this->name]),
			    "SHARE", as_percent(aggval(@statuses[this->name]), aggsum(@statuses)),
			    "STATUS", this->name);
		}
	}
}

/* The rarest level can be the one that matters, so there is room for more than syslog's eight. */
END
/has_levels/
{
	printf("\nLevels: %d\n", agglen(@levels));
	this->rows = 0;
	for (this->name : @levels) {
		if (has_room() || this->rows <= 10) {
			row("summary_levels", "EVENTS", aggval(@levels[this->name]),
			    "SHARE", as_percent(aggval(@levels[this->name]), aggsum(@levels)),
			    "LEVEL", this->name != "" ? this->name : NULL);
		}
	}
}

END
/has_programs/
{
	printf("\nPrograms: %d\n", agglen(@programs));
	this->rows = 0;
	for (this->name : @programs) {
		if (has_room()) {
			row("summary_programs", "EVENTS", aggval(@programs[this->name]),
			    "SHARE", as_percent(aggval(@programs[this->name]), aggsum(@programs)),
			    "PROGRAM", this->name != "" ? this->name : NULL);
		}
	}
}

END
/!is_log && agglen(@others) > 0/
{
	printf("\nOther probes (dtq info): %d\n", aggsum(@others));
	this->rows = 0;
	for (this->provider, this->module, this->function, this->name : @others) {
		if (has_room()) {
			this->count = aggval(@others[this->provider, this->module, this->function, this->name]);
			row("summary_probes", "FIRINGS", this->count, "PROBE",
			    colon(colon(this->provider, this->module), colon(this->function, this->name)));
		}
	}
}

END
{
	trunc(@others, row_limit[$top]);
	trunc(@kernels);
	trunc(@spans);
	trunc(@services);
	trunc(@roots);
	trunc(@failed_spans);
	trunc(@first_date);
	trunc(@last_date);
	trunc(@traces);
	trunc(@processes);
	trunc(@threads);
	trunc(@created);
	trunc(@executed);
	trunc(@exited);
	trunc(@preempted);
}

END
/!is_system/
{
	printf("\nNext:\n");
	if (is_pytorch) {
		suggest("-s gpu_summary -r FILE", "what the GPUs did, and for which operators");
	}
	if (is_clang) {
		suggest("-s build_time -r FILE", "the costliest headers and templates");
	}
	if (has_slices || has_spans || has_async) {
		suggest("-s span_summary -r FILE", "the time of each kind of span");
	}
	if (has_spans) {
		suggest("-s critical_path -r FILE", "where the slowest requests' time went");
	}
	if (has_profile) {
		suggest("-s profile -r FILE", "the functions that take the most");
		suggest("-r FILE --format svg -o flame.svg", "a flame graph");
	}
	if (is_access_log && agglen(@statuses) > 0) {
		suggest("-s http_summary -r FILE", "requests by status, by path and over time");
	}
	suggest("info FILE", is_log ? "the fields of its events" : "its probes and their fields");
	if (is_log) {
		suggest("-r FILE -n 'event::: { @[args->FIELD] = count(); }'", "a count by one of them");
	}
}

END
/is_system/
{
	this->absent = strjoin(strjoin(
	    strjoin(has_calls ? "" : ", system calls", has_processes ? "" : ", processes"),
	    strjoin(has_switches ? "" : ", switches", has_samples ? "" : ", samples")),
	    strjoin(has_disks ? "" : ", disk I/O", has_slices ? "" : ", slices"));
	if (this->absent != "") {
		printf("\nNot in this trace: %s.\n", substr(this->absent, 2));
	}
}
