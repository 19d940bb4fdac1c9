/*
 * execsnoop: each program that is started, with its arguments.
 *
 * Prints a line for each exec that succeeds, however briefly the program lives. The first 16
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
self string path;

inline string now =
    recorded("timestamp") ? format_quotient(timestamp - start, 1000000000, 6) : "-";
inline string parent = recorded("ppid") && present(ppid) ? lltostr(ppid) : "-";

BEGIN
{
	start = recorded("timestamp") ? timestamp : 0;
	if ($failed) {
		require("memory", "syscall::execve:entry");
		printf("%11s %7s %7s  %-16s %-12s %s\n", "TIME", "PID", "PPID", "NAME", "ERROR", "PATH");
	} else {
		require("proc:::exec-success");
		printf("%11s %7s %7s  %s\n", "TIME", "PID", "PPID", "COMMAND");
	}
}

proc:::exec-success
/!$failed && is_named[$name]/
{
	printf("%11s %7d %7s  %s\n", now, pid, parent, printable(curpsinfo->pr_psargs));
}

/* One clause for both calls would have a live run copy whatever each other argument points to. */

syscall::execve:entry
/$failed/
{
	self->path = copyinstr(arg0);
}

syscall::execveat:entry
/$failed/
{
	self->path = copyinstr(arg1);
}

syscall::execve:return, syscall::execveat:return
/$failed/
{
	if (errno != 0 && is_named[$name]) {
		printf("%11s %7d %7s  %-16s %-12s %s\n", now, pid, parent, execname, errno_name(errno),
		    self->path != NULL ? printable(self->path) : "<unknown>");
	}
	self->path = NULL;
}
