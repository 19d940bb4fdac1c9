/*
 * dtruss: each system call with its arguments, result and time, as in strace.
 *
 * Prints a row when a call returns, so no call is split over two lines. TIME is when it began. A
 * call that never returns has the result `?`, and one that is still under way at the end is marked
 * as unfinished. With no filter there is also a row for each signal that is handled.
 *
 * `call` takes names, globs and strace's classes, with commas between them: `%file,read`. A `!`
 * before the list turns it round. `path` looks at both paths of a call, and at its descriptor's.
 *
 * Needs system calls. Without their memory, paths and structures are shown as addresses.
 *
 * Example: dtq -s dtruss call=%file failed=1 -- ./app
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D parameter call "*" "Only these calls, such as %file,read or !futex"
#pragma D parameter name "" "Only threads of this name"
#pragma D parameter path "" "Only calls on a path that holds this text"
#pragma D parameter failed 0 "With 1, only calls that fail"
#pragma D parameter slower 0ns "Only calls that take at least this long"
#pragma D parameter bytes 32 "How many bytes of data to show"

inline int is_birth = arg0 == 0 && (startswith(probefunc, "clone") || endswith(probefunc, "fork"));
inline int holds_path[string given, int directory] = index(fullpath(given, directory), $path) >= 0;
inline int shows_all_ends = !$failed && $slower == 0;

uint64_t start;
self int is_listed, is_on_path;
this int is_on_path;

/* By thread: the call that it is in. */
string pending[int], name_of[int];
int pid_of[int];
uint64_t entered[int];

function void print_call(int process, int thread, string name, uint64_t began, int has_ended, string text)
{
	row("calls", "TIME", recorded("timestamp") ? as_seconds(began - start) : NULL,
	    "PID", as_key(process), "TID", as_key(thread), "NAME", name,
	    "ELAPSED", has_ended && recorded("timestamp") ? as_duration(timestamp - began) : NULL,
	    "CALL", text);
}

function void give_up(int thread, string ending)
{
	if (pending[thread] != NULL) {
		print_call(pid_of[thread], thread, name_of[thread], entered[thread], 0,
		    strjoin(pending[thread], ending));
	}
	pending[thread] = name_of[thread] = NULL;
	pid_of[thread] = entered[thread] = 0;
}

BEGIN
{
	require(strjoin(strjoin("syscall::", $call), ":return"));
	start = trace_time;
}

syscall:::entry /$path != "" && holds_path[args->path, args->dirfd]/ { this->is_on_path = 1; }
syscall:::entry /$path != "" && holds_path[args->newpath, args->newdirfd]/ { this->is_on_path = 1; }
syscall:::entry /$path != "" && index(fds[args->fd].fi_pathname, $path) >= 0/ { this->is_on_path = 1; }

syscall::$call:entry
/is_named[$name]/
{
	self->is_on_path = $path == "" || this->is_on_path;
	self->began = trace_time + 1;
	if (shows_all_ends && self->is_on_path) {
		/* Some traces show no return from a signal handler. */
		if (pending[tid] != NULL) {
			give_up(tid, " = ?");
		}
		pending[tid] = format_call($bytes);
		name_of[tid] = execname;
		pid_of[tid] = pid;
		entered[tid] = trace_time;
		if (!self->is_listed) {
			self->is_listed = 1;
			@threads[tid] = count();
		}
	}
}

/*
 * A call that began before the trace did has no arguments, and no known time. A new thread returns
 * from its parent's call, which has its row already.
 */
syscall::$call:return
{
	this->began = self->began ? self->began - 1 : trace_time;
	if ((self->began ? self->is_on_path : $path == "" && is_named[$name] && !is_birth) &&
	    (!$failed || errno != 0) && trace_time - this->began >= $slower) {
		print_call(pid, tid, execname, this->began, self->began != 0, format_call($bytes));
	}
	self->began = 0;
	pending[tid] = NULL;
}

proc:::signal-handle
/$call == "*" && $path == "" && shows_all_ends && is_named[$name]/
{
	print_call(pid, tid, execname, trace_time, 0, strjoin("--- ", strjoin(signal_name(args[0]), " ---")));
}

proc:::lwp-exit
{
	give_up(tid, " = ?");
}

END
{
	for (this->thread : @threads) {
		give_up(this->thread, matches(pending[this->thread] != NULL ? pending[this->thread] : "",
		    "^exit(_group)?\\(") ? " = ?" : " <unfinished>");
	}
	trunc(@threads);
}
