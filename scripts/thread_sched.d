/*
 * thread_sched: a log of when each thread ran, where, and why it stopped.
 *
 * A line tells of a thread's creation, start, preemption, sleep, restart, migration to another CPU
 * or NUMA node, or exit. AFTER is the time since that thread's previous line, so it is the time run
 * at a preemption or a sleep, and the time waited at a restart. A sleep that the program asked for,
 * on a lock of its own or on an event, comes with the thread's stack. A table of counts follows.
 *
 * A sleep is on a user-level lock if it is in futex, on a kernel lock if the trace has lockstat's
 * events, and otherwise on an event.
 *
 * Example: dtq -s thread_sched -c ./app stacks=0
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortkey
#pragma D parameter process 0 "Only this process's threads; 0 for all that are traced"
#pragma D parameter stacks 1 "0 leaves out the stacks"

inline int has_cpus = recorded("cpu", "sched:::on-cpu");
inline int has_nodes = recorded("lgrp", "sched:::on-cpu");
inline int has_calls = recorded("syscall:::entry") && recorded("syscall:::return");
inline int has_kinds = recorded("syscall::futex:entry") && recorded("syscall::futex:return");
inline int has_stacks = recorded("ustack", "sched:::sleep");
inline int shows_stacks = $stacks && has_stacks;

inline int its_cpu = has_cpus ? cpu : 0;
inline int its_node = has_nodes ? lgrp : 0;

self uint64_t since;
self int has_run, cpu, node;
self string call;
int has_exited[int];
string name_of[int];

inline int is_chosen = tid > 0 && ($process == 0 || pid == $process);
inline int is_logged = is_chosen && !has_exited[tid];

/* A thread's start, or how its CPU compares with the one that it last left. */
function string arrival()
{
	@counts[tid, "runs"] = count();
	if (!self->has_run) {
		return "started";
	}
	if (self->cpu == its_cpu) {
		return has_cpus ? "restarted on the same CPU" : "restarted";
	}
	@counts[tid, "cpus"] = count();
	string move = strjoin("migrated from CPU ", lltostr(self->cpu));
	if (self->node == its_node) {
		return move;
	}
	@counts[tid, "nodes"] = count();
	return strjoin(strjoin(move, ", and from node "),
	    strjoin(lltostr(self->node), strjoin(" to ", lltostr(its_node))));
}

function string sleep_on(int kind)
{
	string sleep = kind == SOBJ_MUTEX ? "sleeping on a kernel mutex" :
	    kind == SOBJ_RWLOCK ? "sleeping on a kernel read-write lock" :
	    kind == SOBJ_SEMA ? "sleeping on a kernel semaphore" :
	    kind == SOBJ_USER ? "sleeping on a user-level lock" :
	    kind == SOBJ_USER_PI ? "sleeping on a user-level PI lock" :
	    kind == SOBJ_CV ? "sleeping on an event" : "sleeping";
	return self->call != NULL ? strjoin(sleep, strjoin(" in ", self->call)) : sleep;
}

BEGIN
{
	require("sched:::on-cpu");
	require("sched:::sleep");
	began = timestamp;
}

syscall:::entry, syscall:::return
/has_calls/
{
	self->call = probename == "entry" ? probefunc : NULL;
}

/* Each of these clauses says what has happened, and the one after them logs it. */

this int kind;
this string event;
this dt_stack_t stack;

proc:::lwp-start
/is_chosen/
{
	has_exited[tid] = 0;
	this->event = "created";
}

sched:::on-cpu
/is_logged/
{
	this->event = arrival();
}

sched:::preempt
/is_logged/
{
	this->event = "preempted";
	@counts[tid, "preemptions"] = count();
}

sched:::sleep
/is_logged/
{
	this->kind = has_kinds ? curlwpsinfo->pr_stype : SOBJ_NONE;
	this->event = sleep_on(this->kind);
	@counts[tid, "sleeps"] = count();
	if (shows_stacks &&
	    this->kind != SOBJ_MUTEX && this->kind != SOBJ_RWLOCK && this->kind != SOBJ_SEMA) {
		this->stack = ustack();
	}
}

proc:::lwp-exit
/is_logged/
{
	has_exited[tid] = 1;
	this->event = "exited";
}

proc:::lwp-start, sched:::on-cpu, sched:::preempt, sched:::sleep, proc:::lwp-exit
/this->event != ""/
{
	self->has_run = probename != "lwp-start";
	row("sched_log", "AT", as_seconds(timestamp - began),
	    "AFTER", self->since ? as_duration(timestamp - self->since) : NULL, "TID", as_key(tid),
	    "CPU", has_cpus && self->has_run ? as_key(its_cpu) : NULL, "NAME", execname,
	    "EVENT", this->event, shows_stacks ? "STACK" : NULL, this->stack);
	self->since = timestamp;
	self->cpu = its_cpu;
	self->node = its_node;
	name_of[tid] = execname;
	@threads[tid] = count();
}

END
{
	for (this->tid : @threads) {
		row("sched_threads", "TID", as_key(this->tid), "NAME", name_of[this->tid],
		    "RUNS", aggval(@counts[this->tid, "runs"]),
		    "PREEMPTED", aggval(@counts[this->tid, "preemptions"]),
		    "SLEEPS", aggval(@counts[this->tid, "sleeps"]),
		    "CPU MOVES", has_cpus ? aggval(@counts[this->tid, "cpus"]) : NULL,
		    "NODE MOVES", has_nodes ? aggval(@counts[this->tid, "nodes"]) : NULL);
	}
	if (agglen(@threads) == 0) {
		printf("No such thread ran.\n");
	}
	if (!recorded("proc:::lwp-start")) {
		printf("Not recorded: the creation of threads.\n");
	}
	if (!has_kinds) {
		printf("Not recorded: calls of futex, so what a thread sleeps on is not known.\n");
	}
	if ($stacks && !has_stacks) {
		printf("Not recorded: user stacks.\n");
	}
}
