/*
 * rw_by_file: how much is read from and written to each file.
 *
 * Counts the calls that succeed and the bytes that they move, whether or not those reach a disk.
 * Sends and receives count, and a copy such as sendfile counts at both of its ends. What goes
 * through mmap or io_uring is not seen.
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

inline int top = row_limit[$top];

self string source;
self string sink;

inline int has_paths = recorded("memory", "syscall::openat:entry");
inline string path_of[int fd] = has_paths ? fds[fd].fi_pathname : "<unknown>";
inline string file_of[int fd] =
    path_of[fd] != "<unknown>" ? path_of[fd] : strjoin(strjoin("<fd ", lltostr(fd)), ">");

BEGIN
{
	require("syscall:::entry");
	require("syscall:::return");
}

syscall::read:entry, syscall::readv:entry, syscall::pread*:entry, syscall::recvfrom:entry,
syscall::recvmsg:entry
/is_named[$name]/
{
	self->source = file_of[arg0];
}

syscall::write:entry, syscall::writev:entry, syscall::pwrite*:entry, syscall::sendto:entry,
syscall::sendmsg:entry
/is_named[$name]/
{
	self->sink = file_of[arg0];
}

syscall::sendfile*:entry
/is_named[$name]/
{
	self->source = file_of[arg1];
	self->sink = file_of[arg0];
}

syscall::copy_file_range:entry, syscall::splice:entry
/is_named[$name]/
{
	self->source = file_of[arg0];
	self->sink = file_of[arg2];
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
	self->source = NULL;
	self->sink = NULL;
}

END
{
	printf("%9s %12s %9s %12s  %-16s %s\n", "READS", "BYTES", "WRITES", "BYTES", "NAME", "FILE");
	this->rows = 0;
	for (this->name, this->file : @bytes) {
		if (++this->rows <= top) {
			printf("%9d %12d %9d %12d  %-16s %s\n", aggval(@reads[this->name, this->file]),
			    aggval(@read[this->name, this->file]), aggval(@writes[this->name, this->file]),
			    aggval(@written[this->name, this->file]), this->name, printable(this->file));
		}
	}
	if (this->rows > top) {
		printf("Rows left out: %d. Use top=0 for all.\n", this->rows - top);
	}
}
