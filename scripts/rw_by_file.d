/*
 * rw_by_file: how much is read from and written to each file.
 *
 * Counts the calls that succeed, and the bytes that they have READ and WRITTEN, whether or not those
 * reach a disk. Sends and receives count, and a copy such as sendfile counts at both of its ends.
 * What goes through mmap or io_uring is not seen.
 *
 * A descriptor whose file the trace does not name is shown by its number. That is all of them in a
 * trace without strings, such as perf's raw_syscalls.
 *
 * Example: dtq -s rw_by_file -c ./app top=10
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter name "" "Only threads of this name"
#pragma D parameter top 20 "The most rows to print; 0 for all"

/* They are found at the entry, since another thread may close a descriptor while the call waits. */
self string source, sink;

function string file_of(int fd)
{
	string path = fd_path[fd];

	return path != "<unknown>" ? path : strjoin(strjoin("<fd ", lltostr(fd)), ">");
}

function void show(string name, string file)
{
	row("files", "READS", aggval(@reads[name, file]), "READ", aggval(@read[name, file]),
	    "WRITES", aggval(@writes[name, file]), "WRITTEN", aggval(@written[name, file]),
	    "NAME", name, "FILE", file);
}

BEGIN
{
	require("syscall:::entry");
	require("syscall:::return");
}

syscall::read:entry, syscall::readv:entry, syscall::pread*:entry, syscall::recvfrom:entry,
syscall::recvmsg:entry, syscall::copy_file_range:entry, syscall::splice:entry
/is_named[$name]/
{
	self->source = file_of(args->fd);
}

syscall::write:entry, syscall::writev:entry, syscall::pwrite*:entry, syscall::sendto:entry,
syscall::sendmsg:entry, syscall::sendfile*:entry
/is_named[$name]/
{
	self->sink = file_of(args->fd);
}

/* The other end of a copy. */

syscall::sendfile*:entry
/is_named[$name]/
{
	self->source = file_of(args->in_fd);
}

syscall::copy_file_range:entry, syscall::splice:entry
/is_named[$name]/
{
	self->sink = file_of(args->fd_out);
}

syscall::read:return, syscall::readv:return, syscall::pread*:return, syscall::recvfrom:return,
syscall::recvmsg:return, syscall::write:return, syscall::writev:return, syscall::pwrite*:return,
syscall::sendto:return, syscall::sendmsg:return, syscall::sendfile*:return,
syscall::copy_file_range:return, syscall::splice:return
{
	if (errno == 0 && self->source != NULL) {
		@bytes[execname, self->source] = sum(arg0);
		@reads[execname, self->source] = count();
		@read[execname, self->source] = sum(arg0);
	}
	if (errno == 0 && self->sink != NULL) {
		@bytes[execname, self->sink] = sum(arg0);
		@writes[execname, self->sink] = count();
		@written[execname, self->sink] = sum(arg0);
	}
	self->source = self->sink = NULL;
}

END
{
	this->rank = 0;
	for (this->name, this->file : @bytes) {
		if (++this->rank <= row_limit[$top]) {
			show(this->name, this->file);
		}
	}
	print_rows_left_out(agglen(@bytes), $top);
}
