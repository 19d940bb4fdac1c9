/*
 * Notes each thread's priority as it gets a CPU, for pr_pri.
 *
 * Serves: __priorities
 * Requires: sched:::dequeue
 */

sched:::dequeue
{
	__priorities[tid] = args[0]->pr_pri + __bias;
}

proc:::lwp-exit
{
	__priorities[tid] = 0;
}
