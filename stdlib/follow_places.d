/*
 * Notes where each thread last ran and where each CPU lies, for a probe's arguments.
 *
 * Serves: __last_cpus __thread_names __nodes __packages
 * Requires: sched:::on-cpu
 */

sched:::on-cpu
{
	__thread_names[tid] = execname;
}

sched:::on-cpu
/recorded("cpu")/
{
	__last_cpus[tid] = cpu + __bias;
}

sched:::on-cpu
/recorded("cpu") && recorded("lgrp") && recorded("chip")/
{
	__nodes[cpu] = lgrp + __bias;
	__packages[cpu] = chip + __bias;
}

proc:::lwp-exit
{
	__thread_names[tid] = NULL;
	__last_cpus[tid] = 0;
}
