/*
 * cpu_report: where the CPUs' time went, by kind, thread, call and interrupt.
 *
 * Splits the time into application, kernel (system calls), first-level interrupts (hard interrupts
 * and page faults), second-level interrupts (soft ones), dispatch and idle. Each nanosecond counts
 * once, for the innermost of these. Tables by thread, name, call, handler and process follow.
 *
 * It needs the scheduler's switches. It also uses system calls, interrupts, page faults and the
 * tracepoint rcu_utilization, and says which of those the trace lacks.
 *
 * Example: dtq -s cpu_report -c 'make -j4' top=20
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter top 10 "The most rows of threads, names, calls and processes; 0 for all"

inline int top = row_limit[$top];

/* A thread is UNDECIDED until its first call's entry or return shows which mode it was in. */
enum {
	UNDECIDED, APPLICATION, KERNEL, FIRST_LEVEL, SECOND_LEVEL, DISPATCH, UNKNOWN, BUSY, IDLE,
	UNTRACED, TOTAL, OTHER
};

inline int has_cpus = recorded("cpu", "sched:::off-cpu");
inline int has_calls = recorded("syscall:::entry") && recorded("syscall:::return");
inline int has_hard = recorded("intr:hard::entry") && recorded("intr:hard::return");
inline int has_vectors = recorded("intr:vector::entry") && recorded("intr:vector::return");
inline int has_soft = recorded("intr:soft::entry") && recorded("intr:soft::return");
inline int has_faults = recorded("vminfo:::as_fault") && recorded("vminfo:::as_fault_done");
inline int has_dispatch = recorded("event:::rcu_utilization");

/* A timeline on which one thing happens at a time. perf may give a fault no CPU. */
self int number, lane;
inline int lane = !has_cpus ? tid : probeprov == "vminfo" ? self->lane : cpu;
inline int has_lane = !has_cpus || self->number || probeprov != "vminfo";
inline int ALL = -1;

/*
 * Unlike timestamp, vtimestamp stands still while a tracer holds the thread. It also does if the
 * trace has lost the switch to the thread.
 */
self int came_unseen;
inline uint64_t run_time = recorded("vtimestamp") && !self->came_unseen ? vtimestamp : timestamp;

inline int is_timed_interrupt =
    probemod == "soft" ? has_soft : probemod == "hard" ? has_hard : has_vectors;
inline int interrupt_level = probemod == "soft" ? SECOND_LEVEL : FIRST_LEVEL;

inline string ms[int64_t ns] = format_quotient(ns, 1000000, 3);
inline string us[int64_t ns] = format_quotient(ns, 1000, 1);
inline int is_shown[int row] = row <= top;

/* Threads get numbers of their own, since the kernel uses a tid again. */
int threads, number_of[int], tid_of[int], pid_of[int], first_mode[int];
string name_of[int];
int64_t between_dispatches, lost_switches;

/* By lane: the time of its last event, and what has been going on since. */
uint64_t since[int];
int thread_on[int], doing_on[int];
string call_on[int], source_on[int], handler_on[int];

self int pid, mode, doing, depth, level[int];
self int is_running, is_faulting, is_in_scheduler, last_cpu;
self uint64_t run_time, dispatched;
self int64_t undecided_time, call_time, fault_time, handler_time[int];
self string name, call, source[int], handler[int];
this int64_t elapsed;

/* For a thread that is in an interrupt or a fault, the innermost. */
inline string its_source = self->depth ? self->source[self->depth] : "fault";
inline string its_handler = self->depth ? self->handler[self->depth] : "page fault";

BEGIN
{
	require("sched:::on-cpu");
	require("sched:::off-cpu");
	began = timestamp;
}

proc:::lwp-start
{
	number_of[tid] = 0;
}

/*
 * Each event passes through three steps. The first charges the time since the thread's last event
 * to what it was doing.
 */

sched:::on-cpu, sched:::off-cpu, syscall:::entry, syscall:::return, intr:::entry, intr:::return,
vminfo:::as_fault, vminfo:::as_fault_done, event:::rcu_utilization, proc:::lwp-exit
/has_lane/
{
	if (!self->number) {
		if (!number_of[tid]) {
			number_of[tid] = ++threads;
			tid_of[threads] = tid;
		}
		self->number = number_of[tid];
		self->mode = tid == 0 ? IDLE : first_mode[self->number] ? KERNEL : UNDECIDED;
	}
	if (self->name != execname || self->pid != pid) {
		name_of[self->number] = self->name = execname;
		pid_of[self->number] = self->pid = pid;
	}

	/* Some events say what came before them, even where its beginning is not in the trace. */
	this->doing = self->doing;
	if (probeprov == "syscall" && has_calls && self->mode != UNDECIDED) {
		this->doing = probename == "return" ? KERNEL : self->mode == KERNEL ? UNKNOWN : self->mode;
	} else if (probeprov == "intr" && probename == "return" && is_timed_interrupt) {
		this->doing = interrupt_level;
	} else if (probename == "off-cpu" && self->is_in_scheduler) {
		this->doing = DISPATCH;
	} else if (probename == "as_fault" && self->is_faulting) {
		this->doing = self->mode;
	}

	this->was_running = self->is_running && probename != "on-cpu";
	this->elapsed = this->was_running ? run_time - self->run_time : 0;
	if (self->run_time && !self->is_running) {
		self->came_unseen = probename != "on-cpu";
		lost_switches += self->came_unseen;
	} else if (self->dispatched && probename == "on-cpu") {
		lost_switches++;
	}
	self->run_time = run_time;
	@time[self->number, this->was_running ? self->lane : lane, this->doing] = sum(this->elapsed);

	if (this->doing == UNDECIDED) {
		self->undecided_time += this->elapsed;
	} else if (this->doing == KERNEL && self->call != NULL) {
		self->call_time += this->elapsed;
		@call_time[self->number, self->call] = sum(this->elapsed);
	} else if (this->doing == FIRST_LEVEL || this->doing == SECOND_LEVEL) {
		if (self->depth) {
			self->handler_time[self->depth] += this->elapsed;
		} else {
			self->fault_time += this->elapsed;
		}
		if (self->depth || self->is_faulting) {
			@handler_time[its_source, its_handler] = sum(this->elapsed);
		}
	}
}

/* The second step changes the thread's state. */

sched:::on-cpu
{
	if (tid != 0) {
		@dispatches[lane] = count();
		@thread_dispatches[self->number, lane] = count();
		if (self->dispatched) {
			between_dispatches += timestamp - self->dispatched;
			@redispatches[lane] = count();
			@same_cpu[lane] = sum(self->last_cpu == lane);
		}
	}
	self->dispatched = timestamp;
	self->last_cpu = lane;
}

sched:::off-cpu
/tid == 0 && self->dispatched/
{
	@waits[lane] = count();
	@wait_time[lane] = sum(timestamp - self->dispatched);
	@least_wait[lane] = min(timestamp - self->dispatched);
	@most_wait[lane] = max(timestamp - self->dispatched);
}

/* Neither happens in a handler or a fault, so the end of any that is open was lost. */
syscall:::entry, syscall:::return
{
	self->depth = 0;
	self->is_faulting = 0;
}

syscall:::entry
/has_calls/
{
	if (!first_mode[self->number]) {
		first_mode[self->number] = APPLICATION;
	}
	/* A return from a signal handler goes straight back, and some traces show no end of it. */
	self->mode = probefunc == "rt_sigreturn" || probefunc == "sigreturn" ? APPLICATION : KERNEL;
	self->call = probefunc;
	self->call_time = 0;
	@thread_calls[self->number, probefunc] = count();
}

syscall:::return
/has_calls/
{
	if (self->call != NULL) {
		@whole_calls[self->call] = count();
		@least_call[self->call] = min(self->call_time);
		@mean_call[self->call] = avg(self->call_time);
		@most_call[self->call] = max(self->call_time);
	} else {
		@thread_calls[self->number, probefunc] = count();
		@call_time[self->number, probefunc] =
		    sum(self->mode == UNDECIDED ? self->undecided_time : this->elapsed);
	}
	if (!first_mode[self->number]) {
		first_mode[self->number] = KERNEL;
	}
	self->mode = APPLICATION;
	self->call = NULL;
}

intr:::entry
/is_timed_interrupt/
{
	self->level[++self->depth] = interrupt_level;
	self->source[self->depth] = probemod;
	self->handler[self->depth] = probefunc;
	self->handler_time[self->depth] = 0;
	@handler_calls[probemod, probefunc] = sum(1);
	@handler_time[probemod, probefunc] = sum(0);
}

intr:::return
/is_timed_interrupt/
{
	if (self->depth) {
		this->time = self->handler_time[self->depth--];
		@whole_handlers[probemod, probefunc] = count();
		@least_handler[probemod, probefunc] = min(this->time);
		@mean_handler[probemod, probefunc] = avg(this->time);
		@most_handler[probemod, probefunc] = max(this->time);
	} else {
		@handler_calls[probemod, probefunc] = sum(1);
		@handler_time[probemod, probefunc] = sum(self->is_faulting ? 0 : this->elapsed);
	}
}

/* arg0 is above 1 if faults were only sampled, and then the next end is another fault's. */
vminfo:::as_fault
/has_faults && has_lane && !self->depth/
{
	self->is_faulting = arg0 == 1;
	self->fault_time = 0;
	@handler_calls["fault", "page fault"] = sum(arg0);
	@handler_time["fault", "page fault"] = sum(0);
}

vminfo:::as_fault_done
/self->is_faulting && !self->depth/
{
	self->is_faulting = 0;
	@whole_handlers["fault", "page fault"] = count();
	@least_handler["fault", "page fault"] = min(self->fault_time);
	@mean_handler["fault", "page fault"] = avg(self->fault_time);
	@most_handler["fault", "page fault"] = max(self->fault_time);
}

/* A fault that cannot be resolved ends in a signal. */
proc:::signal-handle
/self->is_faulting/
{
	self->is_faulting = 0;
	self->doing = self->mode;
}

/* The third step notes what the thread does from here on. */

sched:::on-cpu, sched:::off-cpu, syscall:::entry, syscall:::return, intr:::entry, intr:::return,
vminfo:::as_fault, vminfo:::as_fault_done, event:::rcu_utilization, proc:::lwp-exit
/has_lane/
{
	/* The scheduler's first act is to tell RCU. From there to the switch, it picks a thread. */
	self->is_in_scheduler = probeprov == "event" && !self->depth;
	self->is_running = probename != "off-cpu";
	self->doing =
	    self->depth ? self->level[self->depth] : self->is_faulting ? FIRST_LEVEL : self->mode;
	since[lane] = timestamp;

	if (self->lane != lane && thread_on[self->lane] == self->number) {
		thread_on[self->lane] = 0;
	}
	self->lane = lane;
	/* Some traces lose sight of a thread at its exit. */
	thread_on[lane] = self->is_running && probename != "lwp-exit" ? self->number : 0;
	doing_on[lane] = self->doing;
	if (self->doing == KERNEL) {
		call_on[lane] = self->call;
	} else if (self->depth || self->is_faulting) {
		source_on[lane] = its_source;
		handler_on[lane] = its_handler;
	}
	/* A loop takes the greatest value first, and so the lowest CPU. */
	@lanes[lane] = max(-lane);
}

/* The threads that are still running. */
END
{
	for (this->lane : @lanes) {
		this->thread = thread_on[this->lane];
		if (this->thread) {
			this->elapsed = timestamp - since[this->lane];
			this->doing = doing_on[this->lane];
			@time[this->thread, this->lane, this->doing] = sum(this->elapsed);
			if (this->doing == KERNEL && call_on[this->lane] != NULL) {
				@call_time[this->thread, call_on[this->lane]] = sum(this->elapsed);
			} else if (this->doing == FIRST_LEVEL || this->doing == SECOND_LEVEL) {
				@handler_time[source_on[this->lane], handler_on[this->lane]] = sum(this->elapsed);
			}
		}
	}
}

/* The totals that the tables show. */
END
{
	for (this->thread, this->lane, this->kind : @time) {
		this->elapsed = aggval(@time[this->thread, this->lane, this->kind]);
		if (this->kind == UNDECIDED) {
			this->kind = first_mode[this->thread] ? first_mode[this->thread] : UNKNOWN;
		}
		@spent[ALL, this->kind] = sum(this->elapsed);
		@spent[ALL, BUSY] = sum(this->kind != IDLE ? this->elapsed : 0);
		if (has_cpus) {
			@spent[this->lane, this->kind] = sum(this->elapsed);
			@spent[this->lane, BUSY] = sum(this->kind != IDLE ? this->elapsed : 0);
		}
		if (tid_of[this->thread] == 0) {
			has_idle = 1;
		} else {
			if (this->kind != APPLICATION && this->kind != KERNEL && this->kind != UNKNOWN) {
				this->kind = OTHER;
			}
			@threads[this->thread] = sum(this->elapsed);
			@by_thread[this->thread, this->kind] = sum(this->elapsed);
			@names[name_of[this->thread]] = sum(this->elapsed);
			@by_name[name_of[this->thread], this->kind] = sum(this->elapsed);
			@processes[pid_of[this->thread]] = sum(this->elapsed);
			@by_process[pid_of[this->thread], this->kind] = sum(this->elapsed);
		}
	}
	for (this->thread : @threads) {
		this->pid = pid_of[this->thread];
		@name_threads[name_of[this->thread]] = count();
		@process_threads[this->pid] = count();
		if (tid_of[this->thread] == this->pid || aggval(@process_threads[this->pid]) == 1) {
			process_name[this->pid] = name_of[this->thread];
		}
	}
	for (this->thread, this->call : @thread_calls) {
		this->count = aggval(@thread_calls[this->thread, this->call]);
		this->elapsed = aggval(@call_time[this->thread, this->call]);
		@calls[this->call] = sum(this->elapsed);
		@call_counts[this->call] = sum(this->count);
		@process_calls[pid_of[this->thread], this->call] = sum(this->elapsed);
		@process_call_counts[pid_of[this->thread], this->call] = sum(this->count);
	}
	for (this->thread, this->lane : @thread_dispatches) {
		@process_dispatches[pid_of[this->thread], this->lane] =
		    sum(aggval(@thread_dispatches[this->thread, this->lane]));
	}

	duration = timestamp - began;
	busy = aggval(@spent[ALL, BUSY]);
	total = has_cpus ? duration * agglen(@lanes) : busy;
	@spent[ALL, UNTRACED] = sum(total - busy - aggval(@spent[ALL, IDLE]));
	@spent[ALL, TOTAL] = sum(total);
}

/* The report. The values here only set the order of its rows. */
END
{
	@kinds[APPLICATION, "Application", has_calls] = max(10);
	@kinds[KERNEL, "Kernel", has_calls] = max(9);
	@kinds[FIRST_LEVEL, "First-level interrupts", has_hard || has_vectors || has_faults] = max(8);
	@kinds[SECOND_LEVEL, "Second-level interrupts", has_soft] = max(7);
	@kinds[DISPATCH, "Dispatch", has_dispatch] = max(6);
	@kinds[UNKNOWN, "Threads in an unknown mode", 1] = max(5);
	@kinds[BUSY, "Busy", 1] = max(4);
	@kinds[IDLE, "Idle", has_idle] = max(3);
	@kinds[UNTRACED, "Not traced", has_cpus] = max(2);
	@kinds[TOTAL, "Total", 1] = max(1);

	printf("Summary of %s", format_duration(duration));
	if (has_cpus) {
		printf(" on %d CPU%s", agglen(@lanes), agglen(@lanes) == 1 ? "" : "s");
	}
	printf("\n%-28s %12s %8s %8s\n", "", "MS", "OF TOTAL", "OF BUSY");
	for (this->kind, this->name, this->is_recorded : @kinds) {
		this->elapsed = aggval(@spent[ALL, this->kind]);
		if (this->is_recorded) {
			printf("%-28s %12s %8s %8s\n", this->name, ms[this->elapsed],
			    format_percent(this->elapsed, total, 2),
			    format_percent(this->elapsed, this->kind <= BUSY ? busy : 0, 2));
		} else {
			printf("%-28s %12s\n", this->name, "not recorded");
		}
	}
	printf("\nDispatches: %d\n", aggsum(@dispatches));
	printf("Mean time between a thread's dispatches: %s\n", aggsum(@redispatches) == 0 ? "-" :
	    format_duration(between_dispatches / aggsum(@redispatches)));
	printf("Affinity (dispatches on the thread's last CPU): %s\n",
	    has_cpus ? format_percent(aggsum(@same_cpu), aggsum(@redispatches)) : "not recorded");
	if (lost_switches) {
		printf("Switches missing from the trace, around which time is not counted: %d\n",
		    lost_switches);
	}
}

inline string share[int lane, int kind, int is_recorded] =
    format_percent(aggval(@spent[lane, kind]), is_recorded ? duration : 0, 2);

END
{
	printf("\nBy CPU\n");
	if (has_cpus) {
		printf("%4s %11s %8s %8s %8s %8s %8s %8s %10s %10s %8s\n", "CPU", "APPLICATION", "KERNEL",
		    "FIRST", "SECOND", "DISPATCH", "UNKNOWN", "IDLE", "NOT TRACED", "DISPATCHES",
		    "AFFINITY");
		for (this->lane : @lanes) {
			this->elapsed = aggval(@spent[this->lane, BUSY]) + aggval(@spent[this->lane, IDLE]);
			printf("%4d %11s %8s %8s %8s %8s %8s %8s %10s %10d %8s\n", this->lane,
			    share[this->lane, APPLICATION, has_calls], share[this->lane, KERNEL, has_calls],
			    share[this->lane, FIRST_LEVEL, has_hard || has_vectors || has_faults],
			    share[this->lane, SECOND_LEVEL, has_soft],
			    share[this->lane, DISPATCH, has_dispatch],
			    share[this->lane, UNKNOWN, 1], share[this->lane, IDLE, has_idle],
			    format_percent(duration - this->elapsed, duration, 2),
			    aggval(@dispatches[this->lane]),
			    format_percent(aggval(@same_cpu[this->lane]), aggval(@redispatches[this->lane])));
		}
	} else {
		printf("Not recorded: the trace does not say which CPU a thread ran on.\n");
	}
}

END
{
	printf("\nWaits (a CPU's idle periods)\n");
	if (!has_idle) {
		printf("Not recorded: the trace follows only some processes, or no CPU was ever idle.\n");
	} else {
		printf("%4s %9s %12s %10s %10s %10s\n", "CPU", "COUNT", "MS", "MIN US", "MEAN US",
		    "MAX US");
		for (this->lane : @lanes) {
			this->count = aggval(@waits[this->lane]);
			this->elapsed = aggval(@wait_time[this->lane]);
			printf("%4d %9d %12s %10s %10s %10s\n", this->lane, this->count, ms[this->elapsed],
			    this->count ? us[aggval(@least_wait[this->lane])] : "-",
			    format_quotient(this->elapsed, this->count * 1000, 1),
			    this->count ? us[aggval(@most_wait[this->lane])] : "-");
		}
	}
}

inline string mode_ms[int64_t ns] = has_calls ? ms[ns] : "-";
inline string more[int rows] = is_shown[rows] ? "" :
    strjoin(strjoin("... and ", lltostr(rows - top)), " more\n");

END
{
	printf("\nBy thread, in ms\n%8s %8s  %-16s %11s %8s %11s %11s %11s %11s\n", "PID", "TID",
	    "NAME", "TOTAL", "OF BUSY", "APPLICATION", "KERNEL", "UNKNOWN", "OTHER");
	this->row = 0;
	for (this->thread : @threads) {
		if (is_shown[++this->row]) {
			this->elapsed = aggval(@threads[this->thread]);
			printf("%8d %8d  %-16s %11s %8s %11s %11s %11s %11s\n", pid_of[this->thread],
			    tid_of[this->thread], name_of[this->thread], ms[this->elapsed],
			    format_percent(this->elapsed, busy, 2),
			    mode_ms[aggval(@by_thread[this->thread, APPLICATION])],
			    mode_ms[aggval(@by_thread[this->thread, KERNEL])],
			    ms[aggval(@by_thread[this->thread, UNKNOWN])],
			    ms[aggval(@by_thread[this->thread, OTHER])]);
		}
	}
	printf("%s", more[this->row]);

	printf("\nBy name, in ms\n%17s  %-16s %11s %8s %11s %11s %11s %11s\n", "THREADS", "NAME",
	    "TOTAL", "OF BUSY", "APPLICATION", "KERNEL", "UNKNOWN", "OTHER");
	this->row = 0;
	for (this->name : @names) {
		if (is_shown[++this->row]) {
			this->elapsed = aggval(@names[this->name]);
			printf("%17d  %-16s %11s %8s %11s %11s %11s %11s\n", aggval(@name_threads[this->name]),
			    this->name, ms[this->elapsed], format_percent(this->elapsed, busy, 2),
			    mode_ms[aggval(@by_name[this->name, APPLICATION])],
			    mode_ms[aggval(@by_name[this->name, KERNEL])],
			    ms[aggval(@by_name[this->name, UNKNOWN])], ms[aggval(@by_name[this->name, OTHER])]);
		}
	}
	printf("%s", more[this->row]);
}

END
{
	printf("\nSystem calls, by time on a CPU\n");
	if (has_calls) {
		printf("%-24s %11s %8s %9s %8s %10s %10s %10s\n", "CALL", "MS", "OF BUSY", "COUNT",
		    "PARTIAL", "MIN US", "MEAN US", "MAX US");
	} else {
		printf("Not recorded: syscall:::entry and return.\n");
	}
	this->row = 0;
	for (this->call : @calls) {
		if (is_shown[++this->row]) {
			this->elapsed = aggval(@calls[this->call]);
			this->count = aggval(@call_counts[this->call]);
			this->whole = aggval(@whole_calls[this->call]);
			printf("%-24s %11s %8s %9d %8d %10s %10s %10s\n", this->call, ms[this->elapsed],
			    format_percent(this->elapsed, busy, 2), this->count, this->count - this->whole,
			    this->whole ? us[aggval(@least_call[this->call])] : "-",
			    this->whole ? us[aggval(@mean_call[this->call])] : "-",
			    this->whole ? us[aggval(@most_call[this->call])] : "-");
		}
	}
	printf("%s", more[this->row]);
}

END
{
	printf("\nInterrupt handlers, without those nested in them\n");
	if (has_hard || has_vectors || has_soft || has_faults) {
		printf("%-6s %-22s %11s %8s %9s %8s %10s %10s %10s\n", "KIND", "HANDLER", "MS", "OF BUSY",
		    "COUNT", "PARTIAL", "MIN US", "MEAN US", "MAX US");
	}
	for (this->source, this->name : @handler_time) {
		this->elapsed = aggval(@handler_time[this->source, this->name]);
		this->count = aggval(@handler_calls[this->source, this->name]);
		this->whole = aggval(@whole_handlers[this->source, this->name]);
		printf("%-6s %-22s %11s %8s %9d %8d %10s %10s %10s\n", this->source, this->name,
		    ms[this->elapsed], format_percent(this->elapsed, busy, 2), this->count,
		    this->count - this->whole,
		    this->whole ? us[aggval(@least_handler[this->source, this->name])] : "-",
		    this->whole ? us[aggval(@mean_handler[this->source, this->name])] : "-",
		    this->whole ? us[aggval(@most_handler[this->source, this->name])] : "-");
	}
	if (!has_hard || !has_vectors || !has_soft || !has_faults) {
		printf("Not recorded, so counted with what they interrupted:%s%s%s%s\n",
		    has_hard ? "" : " hard", has_vectors ? "" : " vector", has_soft ? "" : " soft",
		    has_faults ? "" : " fault");
	}
}

END
{
	this->row = 0;
	for (this->pid : @processes) {
		if (is_shown[++this->row]) {
			this->count = aggval(@process_threads[this->pid]);
			printf("\nProcess %d (%s), %d thread%s: %s ms, of which application %s, kernel %s\n",
			    this->pid, process_name[this->pid], this->count, this->count == 1 ? "" : "s",
			    ms[aggval(@processes[this->pid])],
			    mode_ms[aggval(@by_process[this->pid, APPLICATION])],
			    mode_ms[aggval(@by_process[this->pid, KERNEL])]);
			for (this->lane : @lanes) {
				this->count = aggval(@process_dispatches[this->pid, this->lane]);
				if (this->count) {
					printf("  dispatches %s %-*d %21d\n", has_cpus ? "on CPU" : "of thread",
					    has_cpus ? 7 : 4, this->lane, this->count);
				}
			}
			this->calls = 0;
			for (this->other, this->call : @process_calls) {
				if (this->other == this->pid && is_shown[++this->calls]) {
					printf("  %-22s %11s ms %9d\n", this->call,
					    ms[aggval(@process_calls[this->pid, this->call])],
					    aggval(@process_call_counts[this->pid, this->call]));
				}
			}
			printf("%s%s", is_shown[this->calls] ? "" : "  ", more[this->calls]);
		}
	}
	printf("%s%s", is_shown[this->row] ? "" : "\n", more[this->row]);
}
