/*
 * io_pattern: the sizes of transfers and the distances of seeks.
 *
 * Prints the commonest transfer sizes and seeks of each descriptor, with its file. Many small
 * transfers want a buffer. syscall_stacks then shows which code makes them.
 *
 * A seek's DISTANCE is from where the descriptor's last transfer or seek ended, so 0 means that it
 * was not needed. Its STRIDE is from where the last seek went, which shows a regular walk through
 * the file. The offset of a pread or pwrite counts as a seek. A "-" is what the trace cannot tell,
 * as for a first seek. Files are named where the trace holds strings.
 *
 * Example: dtq -s io_pattern -c ./app
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter name "" "Only threads of this name"
#pragma D parameter top 10 "The most rows of each table; 0 for all"

inline int top = row_limit[$top];

/*
 * By process and descriptor: where the last transfer or seek ended, and where the last seek went.
 * Each is kept plus 1, so that 0 is "not known". The third key is 1 for pread and pwrite, which
 * leave the descriptor's own offset alone.
 */
int64_t ended[pid_t, int, int];
int64_t sought[pid_t, int, int];

self int is_in_call;
self int fd;
self int64_t offset;

inline string file =
    recorded("memory", "syscall::openat:entry") ? fds[self->fd].fi_pathname : "<unknown>";
inline string since[int64_t earlier] = earlier == 0 ? "-" : lltostr(self->offset - (earlier - 1));

BEGIN
{
	require("syscall:::entry");
	require("syscall:::return");
}

syscall::read:entry, syscall::readv:entry, syscall::write:entry, syscall::writev:entry,
syscall::lseek:entry
{
	self->fd = arg0;
	self->offset = -1;
	self->is_in_call = 1;
}

/* For preadv2 and pwritev2, an offset of -1 means the descriptor's own. */
syscall::pread*:entry, syscall::pwrite*:entry
{
	self->fd = arg0;
	self->offset = arg3;
	self->is_in_call = 1;
}

syscall::lseek:return
{
	self->offset = arg0;
}

syscall::lseek:return, syscall::pread*:return, syscall::pwrite*:return
/self->is_in_call && errno == 0 && self->offset >= 0/
{
	this->kind = probefunc != "lseek";
	if (is_named[$name]) {
		@seeks[pid, self->fd, probefunc, since[ended[pid, self->fd, this->kind]],
		    since[sought[pid, self->fd, this->kind]], file] = count();
	}
	ended[pid, self->fd, this->kind] = self->offset + 1;
	sought[pid, self->fd, this->kind] = self->offset + 1;
}

syscall::read:return, syscall::readv:return, syscall::write:return, syscall::writev:return,
syscall::pread*:return, syscall::pwrite*:return
/self->is_in_call && errno == 0/
{
	this->kind = self->offset >= 0;
	if (is_named[$name]) {
		@sizes[pid, self->fd, probefunc, arg0, file] = count();
	}
	if (ended[pid, self->fd, this->kind] != 0) {
		ended[pid, self->fd, this->kind] += arg0;
	}
}

/* A descriptor that is opened is at the start of its file. One that is replaced could be anywhere. */
syscall::open:return, syscall::openat:return, syscall::openat2:return, syscall::creat:return,
syscall::dup*:return
/errno == 0/
{
	ended[pid, arg0, 0] = index(probefunc, "dup") != 0;
	ended[pid, arg0, 1] = sought[pid, arg0, 0] = sought[pid, arg0, 1] = 0;
}

syscall::close:entry
{
	ended[pid, arg0, 0] = ended[pid, arg0, 1] = sought[pid, arg0, 0] = sought[pid, arg0, 1] = 0;
}

END
{
	printf("The commonest of %d transfers:\n", aggsum(@sizes));
	printf("%9s %7s %4s  %-9s %12s  %s\n", "CALLS", "PID", "FD", "SYSCALL", "BYTES", "FILE");
	trunc(@sizes, top);
	printa("%@9d %7d %4d  %-9s %12d  %s\n", @sizes);

	printf("\nThe commonest of %d seeks:\n", aggsum(@seeks));
	printf("%9s %7s %4s  %-9s %12s %12s  %s\n", "CALLS", "PID", "FD", "SYSCALL", "DISTANCE",
	    "STRIDE", "FILE");
	trunc(@seeks, top);
	printa("%@9d %7d %4d  %-9s %12s %12s  %s\n", @seeks);
}
