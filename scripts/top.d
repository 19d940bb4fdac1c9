/*
 * top: the busiest processes of each interval, redrawn as prstat does.
 *
 * CPU is the share of one CPU that a process has used, and LAT the share of the interval for which
 * its threads were ready but waited for one. VCX and ICX count voluntary and involuntary switches,
 * and SCL system calls. TIME is all its CPU time since the trace began. A process that has ended
 * within the interval is shown too, which a tool that polls cannot do.
 *
 * It needs the scheduler's switches. LAT is only the wait after a preemption unless the trace has
 * wakeups. `microstates` says more of where each thread's time goes.
 *
 * Example: dtq -s top -p 4242 threads=1
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option redraw
#pragma D option aggsortrev
#pragma D parameter interval 1s "The time between pictures"
#pragma D parameter threads 0 "With 1, a row for each thread"
#pragma D parameter calls 0 "With 1, count system calls too, which slows them"
#pragma D parameter top 20 "The most rows; 0 for all"

enum { ASLEEP, READY, RUNNING };

/* By thread. `row_of` is the pid or the tid under which it counts. */
int state[int], row_of[int];
uint64_t since[int];
/* By row. */
string name_of[int];
int pid_of[int];
uint64_t all_time[int];

uint64_t interval_start;
int awake, pictures;
self int is_known;

function void change(int thread, int next)
{
	if (state[thread] == RUNNING) {
		@running[row_of[thread]] = sum(timestamp - since[thread]);
	} else if (state[thread] == READY && row_of[thread]) {
		@ready[row_of[thread]] = sum(timestamp - since[thread]);
		@running[row_of[thread]] = sum(0);
	}
	if ((state[thread] == ASLEEP) != (next == ASLEEP)) {
		@awake[thread] = sum(next == ASLEEP ? -1 : 1);
		awake += next == ASLEEP ? -1 : 1;
	}
	state[thread] = next;
	since[thread] = next == ASLEEP ? 0 : timestamp;
}

BEGIN
{
	require("sched:::on-cpu");
	require("sched:::sleep");
	interval_start = timestamp;
}

/* A thread that was running when the trace began may never switch, but it is sampled. */
sched:::on-cpu, sched:::sleep, sched:::preempt, profile-97
/tid > 0/
{
	row_of[tid] = $threads ? tid : pid;
	pid_of[row_of[tid]] = pid;
	if ($threads || tid == pid || name_of[pid] == NULL) {
		name_of[row_of[tid]] = execname;
	}
	if (!self->is_known && probename != "on-cpu") {
		change(tid, RUNNING);
		since[tid] = interval_start;
	}
	self->is_known = 1;
}

sched:::on-cpu
/tid > 0/
{
	change(tid, RUNNING);
}

sched:::sleep
/tid > 0/
{
	change(tid, ASLEEP);
	@voluntary[row_of[tid]] = count();
}

sched:::preempt
/tid > 0/
{
	change(tid, READY);
	@involuntary[row_of[tid]] = count();
}

/* This fires in the waker. */
sched:::enqueue
/row_of[args[0]->pr_lwpid] && state[args[0]->pr_lwpid] == ASLEEP/
{
	change(args[0]->pr_lwpid, READY);
}

syscall:::entry
/$calls/
{
	@calls[$threads ? tid : pid] = count();
}

proc:::lwp-exit
/self->is_known/
{
	change(tid, ASLEEP);
}

tick-$interval, END
/timestamp > interval_start && (probename != "END" || !is_live() || !pictures)/
{
	for (this->thread : @awake) {
		change(this->thread, state[this->thread]);
	}
	this->length = timestamp - interval_start;
	this->rows = 0;
	for (this->row : @running) {
		all_time[this->row] += aggval(@running[this->row]);
		if (++this->rows <= row_limit[$top]) {
			row("top", "PID", as_key(pid_of[this->row]),
			    "TID", $threads ? as_key(this->row) : NULL, "NAME", name_of[this->row],
			    "CPU", as_percent(aggval(@running[this->row]), this->length),
			    "LAT", as_percent(aggval(@ready[this->row]), this->length),
			    "VCX", aggval(@voluntary[this->row]), "ICX", aggval(@involuntary[this->row]),
			    "SCL", $calls && recorded("syscall:::entry") ? aggval(@calls[this->row]) : NULL,
			    "TIME", as_duration(all_time[this->row]));
		}
	}
	printf("Total: %d active, %.2f CPUs busy\n", this->rows, (double)aggsum(@running) / this->length);
	pictures++;
	interval_start = timestamp;
	trunc(@running);
	trunc(@ready);
	trunc(@voluntary);
	trunc(@involuntary);
	trunc(@calls);
	trunc(@awake, awake);
}
