// recorded() tests for probes, and a clause that a constant rules out needs none.
// run: dtq -q -s optional_probes.d -r files.strace
// run: dtq -q -s optional_probes.d -r ../reports/two_cpus.ftrace
#pragma D parameter mode "plain" "Which clauses are wanted"

sched:::wakeup /recorded("sched:::wakeup")/ { woken = args[0]->pr_lwpid; }
cpc:::no-such-event, tick-0s /$mode == "other"/ { refuse("not reached"); }

END
{
	printf("wakeups %d, the last of %d; ", recorded("sched:::wakeup"), woken);
	printf("memory %d, stacks %d", recorded("memory", "syscall:::entry"), recorded("stack", "sched:::"));
}
// stdout: wakeups 0, the last of 0; memory 1, stacks 0
// stdout: wakeups 1, the last of 100; memory 0, stacks 1
