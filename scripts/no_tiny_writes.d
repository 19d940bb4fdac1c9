/*
 * no_tiny_writes: a check that output is buffered.
 *
 * Counts the calls that wrote only a few bytes, for each program and file, and fails if a file got
 * too many. The size is what the call returned, so a writev counts as one write of all its parts.
 * A program's pipes count as one file, and so do its sockets. An eventfd takes 8 bytes at a time
 * by design, and is left out. sendfile, splice, vmsplice and copy_file_range count. A sendmmsg is
 * buffered, unless it sends a single message. A run that uses io_uring cannot be judged.
 *
 * Example: dtq check -s no_tiny_writes -c ./app min_write=512 max_tiny_writes=4
 */

#pragma D option quiet
#pragma D parameter min_write 16 "A write of fewer bytes is tiny"
#pragma D parameter max_tiny_writes 32 "The most tiny writes that one file may get"

function void tiny_count(int fd)
{
	string file = recorded("memory", "syscall::openat:entry") ?
	    cleanpath(fds[fd].fi_pathname) : "<unknown>";

	if (file == "<unknown>") {
		file = strjoin("descriptor ", lltostr(fd));
	}
	if (file != "<eventfd>") {
		@tiny_writes[execname, file] = count();
	}
}

function void tiny_judge(string name, string file)
{
	int64_t writes = aggval(@tiny_writes[name, file]);

	row("tiny_writes", "TINY WRITES", writes, "NAME", name, "FILE", file);
	if (writes > $max_tiny_writes) {
		assert(0, "%s made %d writes of under %d bytes to %s, and may make %d", name, writes,
		    $min_write, file, $max_tiny_writes);
	}
}

/* The size of the write, or -1 if there was none. */

syscall::write:return, syscall::writev:return, syscall::pwrite*:return, syscall::sendto:return,
syscall::sendmsg:return, syscall::vmsplice:return
{
	this->tiny_size = arg0;
}

/* These give 0 at the end of their input. */
syscall::sendfile*:return, syscall::splice:return, syscall::copy_file_range:return
{
	this->tiny_size = arg0 != 0 ? arg0 : -1;
}

/* The kernel puts the size of a message in its msg_len, which follows its header. */
syscall::sendmmsg:return
{
	this->tiny_size = -1;
	if (recorded("memory") && arg0 == 1) {
		this->tiny_size = *(uint32_t *)copyin(args->msgvec + 56, 4);
	}
}

syscall::write:return, syscall::writev:return, syscall::pwrite*:return, syscall::sendto:return,
syscall::sendmsg:return, syscall::vmsplice:return, syscall::sendfile*:return, syscall::splice:return,
syscall::copy_file_range:return, syscall::sendmmsg:return
/this->tiny_size >= 0 && this->tiny_size < $min_write/
{
	tiny_count(recorded("args->fd_out") && (probefunc == "splice" || probefunc == "copy_file_range") ?
	    args->fd_out : args->fd);
}

syscall::io_uring_enter:return
/arg0 >= 0/
{
	doubt("the trace does not show what is written through io_uring");
}

syscall::socketcall:entry
/recorded("syscall::socketcall:entry")/
{
	doubt("the trace does not show what is written through socketcall");
}

/* A run that writes nothing passes, so something else must show that it was seen. */
proc:::exit, syscall::exit_group:entry
{
}

END
{
	for (this->tiny_name, this->tiny_file : @tiny_writes) {
		tiny_judge(this->tiny_name, this->tiny_file);
	}
}
