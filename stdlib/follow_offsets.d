/*
 * Follows the calls that move a file's offset, for fi_offset.
 *
 * Serves: __file_offset
 * Requires: syscall::read:return syscall::write:return syscall::lseek:return
 */

syscall::read:return, syscall::readv:return
/arg0 > 0/
{
	__advance(args->fd, arg0, 0);
}

syscall::write:return, syscall::writev:return
/arg0 > 0/
{
	__advance(args->fd, arg0, 1);
}

syscall::lseek:return
/errno == 0/
{
	__seek(args->fd, arg0);
}

/* These may move it too. It is then unknown until the next lseek. */

syscall::preadv2:entry, syscall::pwritev2:entry, syscall::getdents:entry, syscall::getdents64:entry,
syscall::_llseek:entry
{
	__seek(args->fd, -1);
}

syscall::sendfile:entry, syscall::sendfile64:entry
{
	__seek(args->out_fd, -1);
	__seek(args->in_fd, -1);
}

syscall::splice:entry, syscall::copy_file_range:entry
{
	__seek(args->fd_in, -1);
	__seek(args->fd_out, -1);
}
