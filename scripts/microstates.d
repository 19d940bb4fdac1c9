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
 * LCK includes condition variables and joins, which are futexes too. Interrupts count as the time
 * of the thread that they interrupt, and a thread that sleeps through the whole trace has no row.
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

/* Charges this much to the state that the thread has been in. */
function void charge(int thread, int64_t time)
{
	@time[thread, state[thread]] = sum(time);
	since[thread] = timestamp;
}

function void set_mode(int thread, int before, int after)
{
	if (!first_mode[thread]) {
		first_mode[thread] = before;
	}
	self->mode = after;
}

BEGIN
{
	require("sched:::on-cpu");
	require("sched:::sleep");
}

proc:::lwp-start
{
	number_of[tid] = 0;
}

/* Each event first accounts for the time since the thread's last one. */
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
		/* A fault that failed has no end. */
		if (self->is_faulting && (probeprov == "syscall" || probename == "as_fault")) {
			state[this->thread] = self->mode;
			self->is_faulting = 0;
		}
		this->was_running = self->run_time && !self->has_left && probename != "on-cpu";
		charge(this->thread,
		    this->was_running ? run_time - self->run_time : timestamp - since[this->thread]);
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
	charge(this->sleeper, timestamp - since[this->sleeper]);
	state[this->sleeper] = LAT;
	is_asleep[this->sleeper] = 0;
}

/* A return from a signal handler goes straight back, and some traces show no end of it. */
syscall:::entry
/this->thread/
{
	@calls[this->thread] = count();
	if (has_calls) {
		set_mode(this->thread, USR,
		    probefunc == "rt_sigreturn" || probefunc == "sigreturn" ? USR : SYS);
	}
}

syscall:::return
/has_calls && this->thread/
{
	set_mode(this->thread, SYS, USR);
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

function void add_up()
{
	int thread, kind;
	for (thread : @on_cpu) {
		if (state[thread] != GONE) {
			charge(thread, timestamp - since[thread]);
		}
	}
	for (thread, kind : @time) {
		int64_t time = aggval(@time[thread, kind]);
		int decided = kind == UNDECIDED ? first_mode[thread] : kind;
		@states[thread, decided] = sum(time);
		@seen[thread] = sum(time);
		@on_cpu[thread] = sum(decided <= SYS ? time : 0);
	}
}

function double share(int thread, int kind)
{
	return as_percent(aggval(@states[thread, kind]), aggval(@seen[thread]));
}

function void print_thread(int thread)
{
	row("microstates", "PID", as_key(pid_of[thread]), "TID", as_key(tid_of[thread]),
	    "NAME", name_of[thread], "TIME", as_duration(aggval(@seen[thread])),
	    "USR", has_calls ? share(thread, USR) : NULL, "SYS", has_calls ? share(thread, SYS) : NULL,
	    "UNK", share(thread, UNDECIDED), "FLT", has_faults ? share(thread, FLT) : NULL,
	    "LCK", has_locks ? share(thread, LCK) : NULL, "SLP", share(thread, SLP),
	    "LAT", share(thread, LAT), "VCX", aggval(@voluntary[thread]),
	    "ICX", aggval(@involuntary[thread]),
	    "SCL", recorded("syscall:::entry") ? aggval(@calls[thread]) : NULL,
	    "SIG", has_signals ? aggval(@signals[thread]) : NULL);
}

END
{
	add_up();
	this->rows = 0;
	for (this->thread : @on_cpu) {
		if (++this->rows <= top) {
			print_thread(this->thread);
		}
	}
	print_rows_left_out(this->rows, top);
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
