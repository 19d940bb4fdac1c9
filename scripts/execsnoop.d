/*
 * execsnoop: each program that is started, with its arguments.
 *
 * Prints a row for each exec that succeeds, however briefly the program lives. The first 16
 * arguments are shown, and "..." stands for more. Where the trace lacks them, as perf.data does,
 * the program's name is shown, with a notice.
 *
 * With failed=1 it prints the execs that fail instead, such as the tries along PATH. That needs
 * system calls with their strings.
 *
 * Example: dtq -s execsnoop -c 'make -j4'
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D parameter name "" "Only programs of this name, or with failed=1 only callers of this name"
#pragma D parameter failed 0 "With 1, only execs that fail"

uint64_t start;

inline pid_t parent = recorded("ppid") && present(ppid) ? as_key(ppid) : NULL;

BEGIN
{
	if ($failed) {
		require("memory", "syscall::execve:entry");
	} else {
		require("proc:::exec-success");
	}
	start = trace_time;
}

proc:::exec-success
/!$failed && is_named[$name]/
{
	row("execs", "TIME", seconds_since(start), "PID", as_key(pid), "PPID", parent,
	    "COMMAND", curpsinfo->pr_psargs);
}

syscall::execve:return, syscall::execveat:return
/$failed && errno != 0 && is_named[$name]/
{
	row("failed_execs", "TIME", seconds_since(start), "PID", as_key(pid), "PPID", parent,
	    "NAME", execname, "ERROR", errno_name(errno),
	    "PATH", present(args->path) ? args->path : "<unknown>");
}
