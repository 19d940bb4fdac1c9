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

/*
 * By process and descriptor: where the last transfer or seek ended, and where the last seek went.
 * Each is kept plus 1, so that 0 is "not known". The third key is 1 for pread and pwrite, which
 * leave the descriptor's own offset alone.
 */
int64_t ended[pid_t, int, int];
int64_t sought[pid_t, int, int];
this int kind;
this int64_t offset;

function string distance(int64_t kept, int64_t offset)
{
	return kept == 0 ? "-" : lltostr(offset + 1 - kept);
}

function int64_t distance_cell(string text)
{
	return text == "-" ? NULL : as_key(strtoll(text));
}

function void seek(int fd, int kind, int64_t offset)
{
	if (is_named[$name]) {
		@seeks[pid, fd, probefunc, distance(ended[pid, fd, kind], offset),
		    distance(sought[pid, fd, kind], offset), fd_path[fd]] = count();
	}
	ended[pid, fd, kind] = sought[pid, fd, kind] = offset + 1;
}

function void transfer(int fd, int kind, int64_t bytes)
{
	if (is_named[$name]) {
		@sizes[pid, fd, probefunc, bytes, fd_path[fd]] = count();
	}
	if (ended[pid, fd, kind] != 0) {
		ended[pid, fd, kind] += bytes;
	}
}

function void forget(int fd)
{
	ended[pid, fd, 0] = ended[pid, fd, 1] = sought[pid, fd, 0] = sought[pid, fd, 1] = 0;
}

BEGIN
{
	require("syscall:::entry");
	require("syscall:::return");
}

/* For preadv2 and pwritev2, an offset of -1 means the descriptor's own. */
syscall::pread*:return, syscall::pwrite*:return
{
	this->offset = args->offset;
	this->kind = this->offset >= 0;
}

syscall::lseek:return, syscall::pread*:return, syscall::pwrite*:return
/errno == 0 && this->offset >= 0/
{
	seek(args->fd, this->kind, this->kind ? this->offset : arg0);
}

syscall::read:return, syscall::readv:return, syscall::write:return, syscall::writev:return,
syscall::pread*:return, syscall::pwrite*:return
/errno == 0/
{
	transfer(args->fd, this->kind, arg0);
}

/* A descriptor that is opened is at the start of its file. A copy could be anywhere. */
syscall::open:return, syscall::openat:return, syscall::openat2:return, syscall::creat:return,
syscall::dup*:return
/errno == 0/
{
	forget(arg0);
	ended[pid, arg0, 0] = !startswith(probefunc, "dup");
}

syscall::close:entry
{
	forget(args->fd);
}

END
{
	this->transfers = aggsum(@sizes);
	this->seeks = aggsum(@seeks);
	trunc(@sizes, row_limit[$top]);
	trunc(@seeks, row_limit[$top]);
}

END
{
	printf("The commonest of %d transfers:\n", this->transfers);
	for (this->pid, this->fd, this->call, this->bytes, this->file : @sizes) {
		this->calls = aggval(@sizes[this->pid, this->fd, this->call, this->bytes, this->file]);
		row("transfers", "CALLS", this->calls, "PID", as_key(this->pid), "FD", as_key(this->fd),
		    "SYSCALL", this->call, "BYTES", as_key(this->bytes), "FILE", this->file);
	}
	printf("\nThe commonest of %d seeks:\n", this->seeks);
	for (this->pid, this->fd, this->call, this->distance, this->stride, this->file : @seeks) {
		this->calls = aggval(
		    @seeks[this->pid, this->fd, this->call, this->distance, this->stride, this->file]);
		row("seeks", "CALLS", this->calls, "PID", as_key(this->pid), "FD", as_key(this->fd),
		    "SYSCALL", this->call, "DISTANCE", distance_cell(this->distance),
		    "STRIDE", distance_cell(this->stride), "FILE", this->file);
	}
}
