/*
 * microstates: how each thread's time divides between running and waiting.
 *
 * The shares are of the time for which the trace saw the thread, and add up to 100%:
 *
 *   USR  on a CPU, in its own code      FLT  in a page fault, running or waiting for the disk
 *   SYS  on a CPU, in a system call     LCK  asleep on a futex or on a lock of the kernel's
 *   UNK  on a CPU, in an unknown mode   SLP  asleep on anything else
 *   LAT  ready, but waiting for a CPU
 *
 * VCX and ICX count voluntary and involuntary switches, SCL system calls and SIG signals handled.
 * It needs the scheduler's switches, and says what else the trace lacks.
 *
 * Example: dtq -s microstates -p 4242
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter top 20 "The most threads, by their time on a CPU; 0 for all"

inline int top = row_limit[$top];

/* A thread is UNDECIDED until its first call's entry or return shows which mode it was in. */
enum { UNDECIDED, USR, SYS, FLT, LCK, SLP, LAT, GONE };

inline int has_calls = recorded("syscall:::entry") && recorded("syscall:::return");
inline int has_locks = recorded("syscall::futex:entry") && recorded("syscall::futex:return");
inline int has_faults = recorded("vminfo:::as_fault") && recorded("vminfo:::as_fault_done");
inline int has_wakeups = recorded("sched:::enqueue");
inline int has_signals = recorded("proc:::signal-handle");

/*
 * Unlike timestamp, vtimestamp stands still while a tracer holds the thread. It also does if the
 * trace has lost the switch to the thread.
 */
self int came_unseen;
inline uint64_t run_time = recorded("vtimestamp") && !self->came_unseen ? vtimestamp : timestamp;

/* Threads get numbers of their own, since the kernel uses a tid again. */
int threads, number_of[int], tid_of[int], pid_of[int], first_mode[int], state[int], is_asleep[int];
uint64_t since[int];
string name_of[int];
int lost_switches;

self int mode, is_faulting, has_left;
self uint64_t run_time;
this int thread;

BEGIN
{
	require("sched:::on-cpu");
	require("sched:::sleep");
}

proc:::lwp-start
{
	number_of[tid] = 0;
}

/* Charges the time since the thread's last event to the state that it was in. */
proc:::lwp-start, sched:::on-cpu, sched:::sleep, sched:::preempt, syscall:::entry, syscall:::return,
vminfo:::as_fault, vminfo:::as_fault_done, proc:::signal-handle, proc:::lwp-exit
/tid > 0/
{
	if (!number_of[tid]) {
		number_of[tid] = ++threads;
		tid_of[threads] = tid;
		since[threads] = timestamp;
		@on_cpu[threads] = sum(0);
	}
	if (state[number_of[tid]] != GONE) {
		this->thread = number_of[tid];
		this->was_running = self->run_time && !self->has_left && probename != "on-cpu";
		/* A fault that failed has no end. */
		if (self->is_faulting && (probeprov == "syscall" || probename == "as_fault")) {
			state[this->thread] = self->mode;
			self->is_faulting = 0;
		}
		@time[this->thread, state[this->thread]] = sum(this->was_running ?
		    run_time - self->run_time : timestamp - since[this->thread]);
		since[this->thread] = timestamp;
		if (self->has_left) {
			self->came_unseen = probename != "on-cpu";
			lost_switches += self->came_unseen;
		}
		self->has_left = probename == "sleep" || probename == "preempt";
		self->run_time = probename == "lwp-start" ? 0 : run_time;
		name_of[this->thread] = execname;
		pid_of[this->thread] = pid;
	}
}

/* This fires in the waker, which may be a task that is not traced. */
sched:::enqueue
/(this->sleeper = number_of[args[0]->pr_lwpid]) != 0 && is_asleep[this->sleeper]/
{
	@time[this->sleeper, state[this->sleeper]] = sum(timestamp - since[this->sleeper]);
	since[this->sleeper] = timestamp;
	state[this->sleeper] = LAT;
	is_asleep[this->sleeper] = 0;
}

syscall:::entry
/this->thread/
{
	@calls[this->thread] = count();
	if (has_calls) {
		first_mode[this->thread] = first_mode[this->thread] ? first_mode[this->thread] : USR;
		/* A return from a signal handler goes straight back, and some traces show no end of it. */
		self->mode = probefunc == "rt_sigreturn" || probefunc == "sigreturn" ? USR : SYS;
	}
}

syscall:::return
/has_calls && this->thread/
{
	first_mode[this->thread] = first_mode[this->thread] ? first_mode[this->thread] : SYS;
	self->mode = USR;
}

/* arg0 is above 1 if faults were only sampled, and then the next end is another fault's. */
vminfo:::as_fault, vminfo:::as_fault_done
/has_faults/
{
	self->is_faulting = probename == "as_fault" && arg0 == 1;
}

proc:::signal-handle
/this->thread/
{
	@signals[this->thread] = count();
	self->is_faulting = 0;
}

sched:::on-cpu, syscall:::entry, syscall:::return, vminfo:::as_fault, vminfo:::as_fault_done,
proc:::signal-handle
/this->thread/
{
	state[this->thread] = self->is_faulting ? FLT : self->mode;
	is_asleep[this->thread] = 0;
}

sched:::sleep
/this->thread/
{
	@voluntary[this->thread] = count();
	this->is_on_lock = has_locks ? curlwpsinfo->pr_stype != SOBJ_CV : 0;
	state[this->thread] = self->is_faulting ? FLT : this->is_on_lock ? LCK : SLP;
	is_asleep[this->thread] = 1;
}

sched:::preempt
/this->thread/
{
	@involuntary[this->thread] = count();
	state[this->thread] = LAT;
}

proc:::lwp-start, proc:::lwp-exit
/this->thread/
{
	state[this->thread] = probename == "lwp-start" ? LAT : GONE;
}

END
{
	for (this->thread : @on_cpu) {
		if (state[this->thread] != GONE) {
			@time[this->thread, state[this->thread]] = sum(timestamp - since[this->thread]);
		}
	}
	for (this->thread, this->state : @time) {
		this->elapsed = aggval(@time[this->thread, this->state]);
		this->state = this->state == UNDECIDED ? first_mode[this->thread] : this->state;
		@states[this->thread, this->state] = sum(this->elapsed);
		@seen[this->thread] = sum(this->elapsed);
		@on_cpu[this->thread] = sum(this->state <= SYS ? this->elapsed : 0);
	}
}

inline string share[int thread, int state, int is_recorded] =
    format_quotient(100 * aggval(@states[thread, state]), is_recorded ? aggval(@seen[thread]) : 0,
    1);

END
{
	printf("%8s %8s  %-16s %7s %5s %5s %5s %5s %5s %5s %5s %7s %7s %8s %5s\n", "PID", "TID", "NAME",
	    "TIME", "USR", "SYS", "UNK", "FLT", "LCK", "SLP", "LAT", "VCX", "ICX", "SCL", "SIG");
	this->row = 0;
	for (this->thread : @on_cpu) {
		if (++this->row <= top) {
			printf("%8d %8d  %-16s %7s %5s %5s %5s %5s %5s %5s %5s %7d %7d %8s %5s\n",
			    pid_of[this->thread], tid_of[this->thread], name_of[this->thread],
			    format_duration(aggval(@seen[this->thread])),
			    share[this->thread, USR, has_calls], share[this->thread, SYS, has_calls],
			    share[this->thread, UNDECIDED, 1], share[this->thread, FLT, has_faults],
			    share[this->thread, LCK, has_locks], share[this->thread, SLP, 1],
			    share[this->thread, LAT, 1], aggval(@voluntary[this->thread]),
			    aggval(@involuntary[this->thread]),
			    recorded("syscall:::entry") ? lltostr(aggval(@calls[this->thread])) : "-",
			    has_signals ? lltostr(aggval(@signals[this->thread])) : "-");
		}
	}
	if (this->row > top) {
		printf("... and %d more\n", this->row - top);
	}
	if (lost_switches) {
		printf("Switches missing from the trace, after which running counts as waiting: %d\n",
		    lost_switches);
	}
	if (!has_calls) {
		printf("Not recorded: system calls, so time on a CPU is UNK.\n");
	}
	if (!has_locks) {
		printf("Not recorded: calls of futex, so waits for locks are in SLP.\n");
	}
	if (!has_faults) {
		printf("Not recorded: the ends of page faults, so their time is in the other columns.\n");
	}
	if (!has_wakeups) {
		printf("Not recorded: wakeups, so the wait for a CPU after a sleep is not in LAT.\n");
	}
}
