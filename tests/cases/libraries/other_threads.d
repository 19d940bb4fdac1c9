// What a probe does not carry of another thread is known from when that thread last ran.
// args: -q -r wakeup.ftrace
sched:::sleep /curlwpsinfo->pr_addr == (uintptr_t)curthread/ { bedtime[curlwpsinfo->pr_addr] = timestamp; }
sched:::wakeup { printf("%s last ran on %d\n", args[0]->pr_name, args[0]->pr_onpro); }

sched:::wakeup
/bedtime[args[0]->pr_addr] && args[1]->pr_addr == curpsinfo->pr_addr/
{
	printf("its own process woke it after %d\n", timestamp - bedtime[args[0]->pr_addr]);
}
// stdout: worker last ran on 1
// stdout: its own process woke it after 300000
// stdout: <unknown> last ran on -1
// stdout:
