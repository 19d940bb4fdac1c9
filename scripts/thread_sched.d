/*
 * thread_sched: a log of when each thread ran, where, and why it stopped.
 *
 * A line tells of a thread's creation, start, preemption, sleep, restart, migration to another CPU
 * or NUMA node, or exit. AFTER is the time since that thread's previous line, so it is the time run
 * at a preemption or a sleep, and the time waited at a restart. A sleep that the program asked for,
 * on a lock of its own or on an event, comes with the thread's stack. A table of counts follows.
 *
 * Example: dtq -s thread_sched -c ./app stacks=0
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortkey
#pragma D parameter process 0 "Only this process's threads; 0 for all that are traced"
#pragma D parameter stacks 1 "0 leaves out the stacks"

inline int is_chosen = tid > 0 && ($process == 0 || pid == $process);
inline int has_cpus = recorded("cpu", "sched:::on-cpu");
inline int has_nodes = recorded("lgrp", "sched:::on-cpu");
inline int has_calls = recorded("syscall:::entry") && recorded("syscall:::return");
inline int has_kinds = recorded("syscall::futex:entry") && recorded("syscall::futex:return");
inline int has_stacks = recorded("ustack", "sched:::sleep");

inline int its_cpu = has_cpus ? cpu : 0;
inline int its_node = has_nodes ? lgrp : 0;
inline string sleeps_on[int kind] =
    kind == SOBJ_MUTEX ? " on a kernel mutex" :
    kind == SOBJ_RWLOCK ? " on a kernel read-write lock" :
    kind == SOBJ_SEMA ? " on a kernel semaphore" :
    kind == SOBJ_USER ? " on a user-level lock" :
    kind == SOBJ_USER_PI ? " on a user-level PI lock" :
    kind == SOBJ_CV ? " on an event" : "";

self uint64_t since;
self int has_run, cpu, node;
self string call;
int has_exited[int];
this int kind;

BEGIN
{
	require("sched:::on-cpu");
	require("sched:::sleep");
	began = timestamp;
	printf("%11s %9s %8s %4s  %-16s %s\n", "MS", "AFTER", "TID", "CPU", "NAME", "EVENT");
}

syscall:::entry, syscall:::return
/has_calls/
{
	self->call = probename == "entry" ? probefunc : NULL;
}

proc:::lwp-start
{
	has_exited[tid] = 0;
}

proc:::lwp-start, sched:::on-cpu, sched:::preempt, sched:::sleep, proc:::lwp-exit
/is_chosen && !has_exited[tid]/
{
	this->is_logged = 1;
	printf("%11s %9s %8d %4s  %-16s ", format_quotient(timestamp - began, 1000000, 3),
	    self->since ? format_duration(timestamp - self->since) : "-", tid,
	    has_cpus && probename != "lwp-start" ? lltostr(its_cpu) : "-", execname);
	self->since = timestamp;
	@threads[tid] = count();
	name_of[tid] = execname;
}

proc:::lwp-start
/this->is_logged/
{
	printf("created\n");
}

sched:::on-cpu
/this->is_logged/
{
	@counts[tid, "runs"] = count();
	if (!self->has_run) {
		printf("started\n");
	} else if (!has_cpus) {
		printf("restarted\n");
	} else if (self->cpu == its_cpu) {
		printf("restarted on the same CPU\n");
	} else if (self->node == its_node) {
		printf("migrated from CPU %d\n", self->cpu);
		@counts[tid, "cpus"] = count();
	} else {
		printf("migrated from CPU %d, and from node %d to %d\n", self->cpu, self->node, its_node);
		@counts[tid, "cpus"] = count();
		@counts[tid, "nodes"] = count();
	}
}

sched:::preempt
/this->is_logged/
{
	printf("preempted\n");
	@counts[tid, "preemptions"] = count();
}

sched:::sleep
/this->is_logged/
{
	this->kind = has_kinds ? curlwpsinfo->pr_stype : SOBJ_NONE;
	printf("sleeping%s%s\n", sleeps_on[this->kind],
	    self->call != NULL ? strjoin(" in ", self->call) : "");
	@counts[tid, "sleeps"] = count();
	if ($stacks && has_stacks &&
	    this->kind != SOBJ_MUTEX && this->kind != SOBJ_RWLOCK && this->kind != SOBJ_SEMA) {
		for (this->frame : ustack()) {
			printf("%56s%a\n", "", this->frame);
		}
	}
}

sched:::on-cpu, sched:::preempt, sched:::sleep
/this->is_logged/
{
	self->has_run = 1;
	self->cpu = its_cpu;
	self->node = its_node;
}

proc:::lwp-exit
/this->is_logged/
{
	printf("exited\n");
	has_exited[tid] = 1;
}

END
{
	printf("\n%8s  %-16s %8s %9s %8s %10s %10s\n", "TID", "NAME", "RUNS", "PREEMPTED", "SLEEPS",
	    "CPU MOVES", "NODE MOVES");
	for (this->tid : @threads) {
		printf("%8d  %-16s %8d %9d %8d %10s %10s\n", this->tid, name_of[this->tid],
		    aggval(@counts[this->tid, "runs"]), aggval(@counts[this->tid, "preemptions"]),
		    aggval(@counts[this->tid, "sleeps"]),
		    has_cpus ? lltostr(aggval(@counts[this->tid, "cpus"])) : "-",
		    has_nodes ? lltostr(aggval(@counts[this->tid, "nodes"])) : "-");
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
