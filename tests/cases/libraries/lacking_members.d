// args: -q -r descriptors.strace
proc:::create
{
	printf("%d %d %d\n", curpsinfo->pr_zoneid, args[0]->pr_start.tv_sec, pset);
	printf("%d %s\n", curcpu->cpu_info.pi_clock, stringof(curcpu->cpu_info.pi_fputypes));
}
// stdout: 0 0 0
// stdout: 0 $
// stdout:
// stderr: lacking_members.d:4:23: warning: dtq has no value for `pr_zoneid` on Linux, so this is 0
// stderr:     4 |  printf("%d %d %d\n", curpsinfo->pr_zoneid, args[0]->pr_start.tv_sec, pset);
// stderr:       |                       ^~~~~~~~~~~~~~~~~~~~
// stderr: lacking_members.d:4:45: warning: dtq has no value for `pr_start` on Linux, so this is 0
// stderr:     4 |  printf("%d %d %d\n", curpsinfo->pr_zoneid, args[0]->pr_start.tv_sec, pset);
// stderr:       |                                             ^~~~~~~~~~~~~~~~~
// stderr: lacking_members.d:4:71: warning: dtq has no value for `cpu_pset` on Linux, so this is 0
// stderr:     4 |  printf("%d %d %d\n", curpsinfo->pr_zoneid, args[0]->pr_start.tv_sec, pset);
// stderr:       |                                                                       ^~~~
// stderr: lacking_members.d:5:20: warning: dtq has no value for `cpu_info` on Linux, so this is 0
// stderr:     5 |  printf("%d %s\n", curcpu->cpu_info.pi_clock, stringof(curcpu->cpu_info.pi_fputypes));
// stderr:       |                    ^~~~~~~~~~~~~~~~
// stderr: lacking_members.d:5:56: warning: dtq has no value for `cpu_info` on Linux, so this is 0
// stderr:     5 |  printf("%d %s\n", curcpu->cpu_info.pi_clock, stringof(curcpu->cpu_info.pi_fputypes));
// stderr:       |                                                        ^~~~~~~~~~~~~~~~
// stderr: dtq: descriptors.strace: the log ends while its command is still running
