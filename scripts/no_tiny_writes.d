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

syscall::write:entry, syscall::writev:entry, syscall::pwrite*:entry, syscall::sendto:entry,
syscall::sendmsg:entry, syscall::sendfile*:entry, syscall::vmsplice:entry
{
	self->tiny_fd = (int)arg0 + 1;
}

syscall::splice:entry, syscall::copy_file_range:entry
{
	self->tiny_fd = (int)arg2 + 1;
}

syscall::sendmmsg:entry
/recorded("memory")/
{
	self->tiny_fd = (int)arg0 + 1;
	self->tiny_messages = arg1;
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

syscall::sendmmsg:return
/recorded("memory") && self->tiny_fd/
{
	this->tiny_size = arg0 == 1 ? *(uint32_t *)copyin(self->tiny_messages + 56, 4) : -1L;
}

/* These give 0 at the end of their input, which is no write. */
syscall::sendfile*:return, syscall::splice:return, syscall::copy_file_range:return
/arg0 == 0/
{
	self->tiny_fd = 0;
}

syscall::write:return, syscall::writev:return, syscall::pwrite*:return, syscall::sendto:return,
syscall::sendmsg:return, syscall::sendfile*:return, syscall::splice:return,
syscall::copy_file_range:return, syscall::vmsplice:return, syscall::sendmmsg:return
/self->tiny_fd/
{
	this->tiny_size = probefunc == "sendmmsg" ? this->tiny_size : arg0;
	if (this->tiny_size >= 0 && this->tiny_size < $min_write) {
		this->tiny_file = recorded("memory", "syscall::openat:entry") ?
		    cleanpath(fds[self->tiny_fd - 1].fi_pathname) : "<unknown>";
		if (this->tiny_file == "<unknown>") {
			this->tiny_file = strjoin("descriptor ", lltostr(self->tiny_fd - 1));
		}
		if (this->tiny_file != "<eventfd>") {
			@tiny_writes[execname, this->tiny_file] = count();
		}
	}
	self->tiny_fd = 0;
}

/* A run that writes nothing passes, so something else must show that it was seen. */
proc:::exit, syscall::exit_group:entry
{
}

END
/agglen(@tiny_writes) > 0/
{
	printf("%11s  %-16s %s\n", "TINY WRITES", "NAME", "FILE");
	printa("%@11d  %-16s %S\n", @tiny_writes);
}

END
{
	for (this->tiny_name, this->tiny_file : @tiny_writes) {
		this->tiny_writes = aggval(@tiny_writes[this->tiny_name, this->tiny_file]);
		if (this->tiny_writes > $max_tiny_writes) {
			assert(0, "%s made %d writes of under %d bytes to %s, and may make %d", this->tiny_name,
			    this->tiny_writes, $min_write, this->tiny_file, $max_tiny_writes);
		}
	}
}
