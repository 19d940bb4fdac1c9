/*
 * Follows threads off their CPUs and back, for pr_state and pr_stype.
 *
 * Serves: __states
 * Requires: sched:::sleep sched:::on-cpu
 */

sched:::sleep
{
	__states[tid] = SSLEEP;
}

sched:::preempt
{
	__states[tid] = SRUN;
}

sched:::on-cpu, proc:::lwp-exit
{
	__states[tid] = 0;
}
