/*
 * opensnoop: each file that is opened, by whom, and with what result.
 *
 * Prints a line when an open returns. MODE is r, w or rw, with + if the file may be created, t if
 * it is truncated and a if it is appended to. A relative path is completed as far as the trace
 * shows the directory that it starts from.
 *
 * Needs system calls with their strings.
 *
 * Example: dtq -s opensnoop -c ./app failed=1
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D parameter name "" "Only threads of this name"
#pragma D parameter path "" "Only paths that hold this text"
#pragma D parameter failed 0 "With 1, only opens that fail"

uint64_t start;
self string path;
self string mode;

inline string now =
    recorded("timestamp") ? format_quotient(timestamp - start, 1000000000, 6) : "-";

inline string mode_of[int flags] = strjoin(
    strjoin((flags & O_ACCMODE) == O_RDONLY ? "r" : (flags & O_ACCMODE) == O_WRONLY ? "w" : "rw",
    flags & O_CREAT ? "+" : ""), flags & O_TRUNC ? "t" : flags & O_APPEND ? "a" : "");

/* A recording of the opens alone cannot tell where a descriptor leads. */
inline string completed[string given, int directory] =
    recorded("syscall::dup3:return") && given != "" ? fullpath(given, directory) : given;

BEGIN
{
	require("memory",
	    recorded("syscall::openat:entry") ? "syscall::openat:entry" : "syscall::open:entry");
	require("syscall::open*:return");
	start = recorded("timestamp") ? timestamp : 0;
	printf("%11s %7s  %-16s %-12s %-4s %s\n", "TIME", "PID", "NAME", "RESULT", "MODE", "PATH");
}

syscall::open:entry, syscall::creat:entry
{
	self->path = completed[copyinstr(arg0), AT_FDCWD];
	self->mode = mode_of[probefunc == "open" ? arg1 : O_WRONLY | O_CREAT | O_TRUNC];
}

syscall::openat:entry
{
	self->path = completed[copyinstr(arg1), arg0];
	self->mode = mode_of[arg2];
}

syscall::openat2:entry
{
	self->path = completed[copyinstr(arg1), arg0];
	self->mode = mode_of[*(uint64_t *)copyin(arg2, 8)];
}

/* An open that began before the trace did has no path. */
syscall::open:return, syscall::creat:return, syscall::openat:return, syscall::openat2:return
{
	this->path = self->path != NULL ? self->path : "<unknown>";
	if (is_named[$name] && (!$failed || errno != 0) &&
	    index(this->path, $path) >= 0) {
		printf("%11s %7d  %-16s %-12s %-4s %s\n", now, pid, execname,
		    errno != 0 ? errno_name(errno) : strjoin("fd ", lltostr(arg0)),
		    self->mode != NULL ? self->mode : "?", printable(this->path));
	}
	self->path = NULL;
	self->mode = NULL;
}
