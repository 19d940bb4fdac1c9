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
 * A thread that made no traced call is in an unknown mode. With -c or -p, the time in which a CPU
 * was idle or ran other processes is "not traced"; idle time needs a trace of the whole system.
 *
 * AFFINITY is the share of dispatches on the CPU that the thread last ran on, and if it is low,
 * caches are cold. OTHER is the faults, interrupts and dispatch that a thread suffered. PARTIAL
 * counts the calls whose start or end is not in the trace, which the minimum, mean and maximum
 * leave out.
 *
 * This recording has all that it and the other reports on CPUs and threads use:
 *
 *   perf record -a -c 1 -d -e 'sched:sched_switch,sched:sched_wak*,raw_syscalls:*,irq:*' \
 *       -e 'irq_vectors:*,rcu:rcu_utilization,page-faults,minor-faults,major-faults' -- sleep 5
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
inline int has_first_level = has_hard || has_vectors || has_faults;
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

/* Threads get numbers of their own, since the kernel uses a tid again. */
int threads, number_of[int], tid_of[int], pid_of[int], first_mode[int], has_idle;
string name_of[int], process_name[int];
int64_t between_dispatches, lost_switches, duration, busy, total;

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

function void know_thread()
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
}

/* Some events say what came before them, even where its beginning is not in the trace. */
function int was_doing()
{
	if (probeprov == "syscall" && has_calls && self->mode != UNDECIDED) {
		return probename == "return" ? KERNEL : self->mode == KERNEL ? UNKNOWN : self->mode;
	}
	if (probeprov == "intr" && probename == "return" && is_timed_interrupt) {
		return interrupt_level;
	}
	if (probename == "off-cpu" && self->is_in_scheduler) {
		return DISPATCH;
	}
	return probename == "as_fault" && self->is_faulting ? self->mode : self->doing;
}

function void charge(int its_lane, int doing, int64_t time)
{
	@time[self->number, its_lane, doing] = sum(time);
	if (doing == UNDECIDED) {
		self->undecided_time += time;
	} else if (doing == KERNEL && self->call != NULL) {
		self->call_time += time;
		@call_time[self->number, self->call] = sum(time);
	} else if (doing == FIRST_LEVEL || doing == SECOND_LEVEL) {
		if (self->depth) {
			self->handler_time[self->depth] += time;
		} else {
			self->fault_time += time;
		}
		if (self->depth || self->is_faulting) {
			@handler_time[its_source, its_handler] = sum(time);
		}
	}
}

function void set_mode(int before, int after)
{
	if (!first_mode[self->number]) {
		first_mode[self->number] = before;
	}
	self->mode = after;
}

function void count_handler(string source, string name, int64_t calls, int64_t time)
{
	@handler_calls[source, name] = sum(calls);
	@handler_time[source, name] = sum(time);
}

/* For a run of a handler whose start and end are both in the trace. */
function void time_handler(string source, string name, int64_t time)
{
	@whole_handlers[source, name] = count();
	@least_handler[source, name] = min(time);
	@mean_handler[source, name] = avg(time);
	@most_handler[source, name] = max(time);
}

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
	know_thread();
	this->was_running = self->is_running && probename != "on-cpu";
	this->elapsed = this->was_running ? run_time - self->run_time : 0;
	charge(this->was_running ? self->lane : lane, was_doing(), this->elapsed);
	if (self->run_time && !self->is_running) {
		self->came_unseen = probename != "on-cpu";
		lost_switches += self->came_unseen;
	} else if (self->dispatched && probename == "on-cpu") {
		lost_switches++;
	}
	self->run_time = run_time;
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
	/* A return from a signal handler goes straight back, and some traces show no end of it. */
	set_mode(APPLICATION,
	    probefunc == "rt_sigreturn" || probefunc == "sigreturn" ? APPLICATION : KERNEL);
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
	set_mode(KERNEL, APPLICATION);
	self->call = NULL;
}

intr:::entry
/is_timed_interrupt/
{
	self->level[++self->depth] = interrupt_level;
	self->source[self->depth] = probemod;
	self->handler[self->depth] = probefunc;
	self->handler_time[self->depth] = 0;
	count_handler(probemod, probefunc, 1, 0);
}

intr:::return
/is_timed_interrupt/
{
	if (self->depth) {
		time_handler(probemod, probefunc, self->handler_time[self->depth--]);
	} else {
		count_handler(probemod, probefunc, 1, self->is_faulting ? 0 : this->elapsed);
	}
}

/* arg0 is above 1 if faults were only sampled, and then the next end is another fault's. */
vminfo:::as_fault
/has_faults && has_lane && !self->depth/
{
	self->is_faulting = arg0 == 1;
	self->fault_time = 0;
	count_handler("fault", "page fault", arg0, 0);
}

vminfo:::as_fault_done
/self->is_faulting && !self->depth/
{
	self->is_faulting = 0;
	time_handler("fault", "page fault", self->fault_time);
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

/* At the end, the totals that the tables show are added up. */

function void charge_running_thread(int its_lane)
{
	int thread = thread_on[its_lane], doing = doing_on[its_lane];
	int64_t time = timestamp - since[its_lane];
	@time[thread, its_lane, doing] = sum(time);
	if (doing == KERNEL && call_on[its_lane] != NULL) {
		@call_time[thread, call_on[its_lane]] = sum(time);
	} else if (doing == FIRST_LEVEL || doing == SECOND_LEVEL) {
		@handler_time[source_on[its_lane], handler_on[its_lane]] = sum(time);
	}
}

function void add_to_cpu(int its_lane, int kind, int64_t time)
{
	@spent[its_lane, kind] = sum(time);
	@spent[its_lane, BUSY] = sum(kind != IDLE ? time : 0);
}

function void add_to_thread(int thread, int kind, int64_t time)
{
	int mode = kind == APPLICATION || kind == KERNEL || kind == UNKNOWN ? kind : OTHER;
	@threads[thread] = sum(time);
	@by_thread[thread, mode] = sum(time);
	@names[name_of[thread]] = sum(time);
	@by_name[name_of[thread], mode] = sum(time);
	@processes[pid_of[thread]] = sum(time);
	@by_process[pid_of[thread], mode] = sum(time);
}

function void add_up_times()
{
	int thread, its_lane, kind;
	for (its_lane : @lanes) {
		if (thread_on[its_lane]) {
			charge_running_thread(its_lane);
		}
	}
	for (thread, its_lane, kind : @time) {
		int64_t time = aggval(@time[thread, its_lane, kind]);
		if (kind == UNDECIDED) {
			kind = first_mode[thread] ? first_mode[thread] : UNKNOWN;
		}
		add_to_cpu(ALL, kind, time);
		if (has_cpus) {
			add_to_cpu(its_lane, kind, time);
		}
		if (tid_of[thread] == 0) {
			has_idle = 1;
		} else {
			add_to_thread(thread, kind, time);
		}
	}
	duration = timestamp - began;
	busy = aggval(@spent[ALL, BUSY]);
	total = has_cpus ? duration * agglen(@lanes) : busy;
	@spent[ALL, UNTRACED] = sum(total - busy - aggval(@spent[ALL, IDLE]));
	@spent[ALL, TOTAL] = sum(total);
}

function void add_up_counts()
{
	int thread, its_lane;
	string call;
	for (thread : @threads) {
		int process = pid_of[thread];
		@name_threads[name_of[thread]] = count();
		@process_threads[process] = count();
		if (tid_of[thread] == process || aggval(@process_threads[process]) == 1) {
			process_name[process] = name_of[thread];
		}
	}
	for (thread, call : @thread_calls) {
		int64_t calls = aggval(@thread_calls[thread, call]);
		int64_t time = aggval(@call_time[thread, call]);
		@calls[call] = sum(time);
		@call_counts[call] = sum(calls);
		@process_calls[pid_of[thread], call] = sum(time);
		@process_call_counts[pid_of[thread], call] = sum(calls);
	}
	for (thread, its_lane : @thread_dispatches) {
		@process_dispatches[pid_of[thread], its_lane] =
		    sum(aggval(@thread_dispatches[thread, its_lane]));
	}
}

/* The report. */

inline int64_t if_calls[int64_t time] = has_calls ? as_duration(time) : NULL;
inline double of_busy[int64_t time] = as_percent(time, busy, 2);
inline double of_cpu[int processor, int kind] =
    as_percent(aggval(@spent[processor, kind]), duration, 2);

function void print_summary()
{
	int64_t repeats = aggsum(@redispatches);
	row("cpu_summary", "ELAPSED", as_duration(duration), "CPUS", has_cpus ? agglen(@lanes) : NULL,
	    "DISPATCHES", aggsum(@dispatches),
	    "BETWEEN DISPATCHES", repeats ? as_duration(between_dispatches / repeats) : NULL,
	    "AFFINITY", has_cpus ? as_percent(aggsum(@same_cpu), repeats) : NULL);
}

function void print_kinds()
{
	/* The values only set the order of the rows. */
	@kinds[APPLICATION, "Application", has_calls] = max(10);
	@kinds[KERNEL, "Kernel", has_calls] = max(9);
	@kinds[FIRST_LEVEL, "First-level interrupts", has_first_level] = max(8);
	@kinds[SECOND_LEVEL, "Second-level interrupts", has_soft] = max(7);
	@kinds[DISPATCH, "Dispatch", has_dispatch] = max(6);
	@kinds[UNKNOWN, "Threads in an unknown mode", 1] = max(5);
	@kinds[BUSY, "Busy", 1] = max(4);
	@kinds[IDLE, "Idle", has_idle] = max(3);
	@kinds[UNTRACED, "Not traced", has_cpus] = max(2);
	@kinds[TOTAL, "Total", 1] = max(1);

	int kind, is_recorded, lacks_some;
	string name;
	for (kind, name, is_recorded : @kinds) {
		int64_t time = aggval(@spent[ALL, kind]);
		lacks_some |= !is_recorded;
		row("cpu_kinds", "KIND", name, "TIME", is_recorded ? as_duration(time) : NULL,
		    "OF TOTAL", is_recorded ? as_percent(time, total, 2) : NULL,
		    "OF BUSY", is_recorded && kind <= BUSY ? of_busy[time] : NULL);
	}
	if (lacks_some) {
		printf("A kind without a time was not recorded.\n");
	}
	if (lost_switches) {
		printf("Switches missing from the trace, around which time is not counted: %d\n",
		    lost_switches);
	}
}

function void print_cpus()
{
	printf("\nBy CPU\n");
	if (!has_cpus) {
		printf("Not recorded: the trace does not say which CPU a thread ran on.\n");
		return;
	}
	int processor;
	for (processor : @lanes) {
		int64_t seen = aggval(@spent[processor, BUSY]) + aggval(@spent[processor, IDLE]);
		row("cpu_shares", "CPU", as_key(processor),
		    "APPLICATION", has_calls ? of_cpu[processor, APPLICATION] : NULL,
		    "KERNEL", has_calls ? of_cpu[processor, KERNEL] : NULL,
		    "FIRST", has_first_level ? of_cpu[processor, FIRST_LEVEL] : NULL,
		    "SECOND", has_soft ? of_cpu[processor, SECOND_LEVEL] : NULL,
		    "DISPATCH", has_dispatch ? of_cpu[processor, DISPATCH] : NULL,
		    "UNKNOWN", of_cpu[processor, UNKNOWN],
		    "IDLE", has_idle ? of_cpu[processor, IDLE] : NULL,
		    "NOT TRACED", as_percent(duration - seen, duration, 2),
		    "DISPATCHES", aggval(@dispatches[processor]),
		    "AFFINITY", as_percent(aggval(@same_cpu[processor]), aggval(@redispatches[processor])));
	}
}

function void print_waits()
{
	printf("\nWaits (a CPU's idle periods)\n");
	if (!has_idle) {
		printf("Not recorded: the trace follows only some processes, or no CPU was ever idle.\n");
		return;
	}
	int processor;
	for (processor : @lanes) {
		int64_t waits = aggval(@waits[processor]), time = aggval(@wait_time[processor]);
		row("cpu_waits", "CPU", as_key(processor), "COUNT", waits, "TIME", as_duration(time),
		    "MIN", waits ? as_duration(aggval(@least_wait[processor])) : NULL,
		    "MEAN", waits ? as_duration(time / waits) : NULL,
		    "MAX", waits ? as_duration(aggval(@most_wait[processor])) : NULL);
	}
}

function void print_threads()
{
	printf("\nBy thread\n");
	int thread, rows;
	for (thread : @threads) {
		int64_t time = aggval(@threads[thread]);
		if (++rows <= top) {
			row("cpu_threads", "PID", as_key(pid_of[thread]), "TID", as_key(tid_of[thread]),
			    "NAME", name_of[thread], "TOTAL", as_duration(time), "OF BUSY", of_busy[time],
			    "APPLICATION", if_calls[aggval(@by_thread[thread, APPLICATION])],
			    "KERNEL", if_calls[aggval(@by_thread[thread, KERNEL])],
			    "UNKNOWN", as_duration(aggval(@by_thread[thread, UNKNOWN])),
			    "OTHER", as_duration(aggval(@by_thread[thread, OTHER])));
		}
	}
	print_rows_left_out(rows, top);
}

function void print_names()
{
	printf("\nBy name\n");
	int rows;
	string name;
	for (name : @names) {
		int64_t time = aggval(@names[name]);
		if (++rows <= top) {
			row("cpu_names", "THREADS", aggval(@name_threads[name]), "NAME", name,
			    "TOTAL", as_duration(time), "OF BUSY", of_busy[time],
			    "APPLICATION", if_calls[aggval(@by_name[name, APPLICATION])],
			    "KERNEL", if_calls[aggval(@by_name[name, KERNEL])],
			    "UNKNOWN", as_duration(aggval(@by_name[name, UNKNOWN])),
			    "OTHER", as_duration(aggval(@by_name[name, OTHER])));
		}
	}
	print_rows_left_out(rows, top);
}

function void print_calls()
{
	printf("\nSystem calls, by time on a CPU\n");
	if (!has_calls) {
		printf("Not recorded: syscall:::entry and return.\n");
	}
	int rows;
	string call;
	for (call : @calls) {
		int64_t time = aggval(@calls[call]), whole = aggval(@whole_calls[call]);
		if (++rows <= top) {
			row("cpu_calls", "CALL", call, "TIME", as_duration(time), "OF BUSY", of_busy[time],
			    "COUNT", aggval(@call_counts[call]), "PARTIAL", aggval(@call_counts[call]) - whole,
			    "MIN", whole ? as_duration(aggval(@least_call[call])) : NULL,
			    "MEAN", whole ? as_duration(aggval(@mean_call[call])) : NULL,
			    "MAX", whole ? as_duration(aggval(@most_call[call])) : NULL);
		}
	}
	print_rows_left_out(rows, top);
}

function void print_handlers()
{
	printf("\nInterrupt handlers, without those nested in them\n");
	string source, name;
	for (source, name : @handler_time) {
		int64_t time = aggval(@handler_time[source, name]);
		int64_t whole = aggval(@whole_handlers[source, name]);
		row("cpu_handlers", "KIND", source, "HANDLER", name, "TIME", as_duration(time),
		    "OF BUSY", of_busy[time], "COUNT", aggval(@handler_calls[source, name]),
		    "PARTIAL", aggval(@handler_calls[source, name]) - whole,
		    "MIN", whole ? as_duration(aggval(@least_handler[source, name])) : NULL,
		    "MEAN", whole ? as_duration(aggval(@mean_handler[source, name])) : NULL,
		    "MAX", whole ? as_duration(aggval(@most_handler[source, name])) : NULL);
	}
	if (!has_hard || !has_vectors || !has_soft || !has_faults) {
		printf("Not recorded, so counted with what they interrupted:%s%s%s%s\n",
		    has_hard ? "" : " hard", has_vectors ? "" : " vector", has_soft ? "" : " soft",
		    has_faults ? "" : " fault");
	}
}

function void print_processes()
{
	printf("\nBy process\n");
	int process, rows;
	for (process : @processes) {
		if (++rows <= top) {
			row("cpu_processes", "PID", as_key(process), "NAME", process_name[process],
			    "THREADS", aggval(@process_threads[process]),
			    "TOTAL", as_duration(aggval(@processes[process])),
			    "APPLICATION", if_calls[aggval(@by_process[process, APPLICATION])],
			    "KERNEL", if_calls[aggval(@by_process[process, KERNEL])]);
		}
	}
	print_rows_left_out(rows, top);
}

function void print_dispatches_of(int process)
{
	int its_lane;
	for (its_lane : @lanes) {
		int64_t dispatches = aggval(@process_dispatches[process, its_lane]);
		if (dispatches) {
			row("cpu_process_dispatches", "PID", as_key(process), "NAME", process_name[process],
			    has_cpus ? "CPU" : "TID", as_key(its_lane), "DISPATCHES", dispatches);
		}
	}
}

function void print_calls_of(int process)
{
	int owner, rows;
	string call;
	for (owner, call : @process_calls) {
		if (owner == process && ++rows <= top) {
			row("cpu_process_calls", "PID", as_key(process), "NAME", process_name[process],
			    "CALL", call, "TIME", as_duration(aggval(@process_calls[process, call])),
			    "COUNT", aggval(@process_call_counts[process, call]));
		}
	}
	print_rows_left_out(rows, top);
}

function void print_process_details()
{
	printf("\nThose processes' dispatches and calls\n");
	int process, rows;
	for (process : @processes) {
		if (++rows <= top) {
			print_dispatches_of(process);
		}
	}
	rows = 0;
	for (process : @processes) {
		if (++rows <= top) {
			print_calls_of(process);
		}
	}
}

END
{
	add_up_times();
	add_up_counts();
	print_summary();
	print_kinds();
	print_cpus();
	print_waits();
	print_threads();
	print_names();
	print_calls();
	print_handlers();
	print_processes();
	print_process_details();
}
