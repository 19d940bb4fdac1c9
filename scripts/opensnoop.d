/*
 * opensnoop: each file that is opened, by whom, and with what result.
 *
 * Prints a row when an open returns. MODE is r, w or rw, with + if the file may be created, t if it
 * is truncated and a if it is appended to. A relative path is completed as far as the trace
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

function string mode_of(int flags)
{
	int access = flags & O_ACCMODE;

	return strjoin(access == O_RDONLY ? "r" : access == O_WRONLY ? "w" : "rw",
	    strjoin(flags & O_CREAT ? "+" : "", flags & O_TRUNC ? "t" : flags & O_APPEND ? "a" : ""));
}

/* A recording of the opens alone cannot tell where a descriptor leads. */
function string completed(string given, int directory)
{
	return recorded("syscall::dup3:return") && given != "" ? fullpath(given, directory) : given;
}

BEGIN
{
	require("memory",
	    recorded("syscall::openat:entry") ? "syscall::openat:entry" : "syscall::open:entry");
	require("syscall::open*:return");
	start = trace_time;
}

/* An open that began before the trace did has no arguments. */
syscall::open:return, syscall::creat:return, syscall::openat:return, syscall::openat2:return
/is_named[$name] && (!$failed || errno != 0)/
{
	this->path = present(args->path) ? completed(args->path, args->dirfd) : "<unknown>";
	this->mode = probefunc == "creat" ? "w+t" : present(args->flags) ? mode_of(args->flags) : NULL;
	if (index(this->path, $path) >= 0) {
		row("opens", "TIME", seconds_since(start), "PID", as_key(pid), "NAME", execname,
		    "RESULT", result_name(errno), "FD", errno == 0 ? as_key(arg0) : NULL,
		    "MODE", this->mode, "PATH", this->path);
	}
}
