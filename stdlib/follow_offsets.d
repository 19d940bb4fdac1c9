/*
 * Follows the calls that move a file's offset, for fi_offset.
 *
 * Serves: __file_offset
 * Requires: syscall::read:return syscall::write:return syscall::lseek:return
 */

/* The descriptor plus 1, so that a call which began before the trace moves nothing. */
self int __moving;

syscall::read:entry, syscall::readv:entry, syscall::write:entry, syscall::writev:entry,
syscall::lseek:entry
{
	self->__moving = 0;
	self->__moving = arg0 + 1;
}

syscall::read:return, syscall::readv:return
/arg0 > 0/
{
	__advance(self->__moving - 1, arg0, 0);
}

syscall::write:return, syscall::writev:return
/arg0 > 0/
{
	__advance(self->__moving - 1, arg0, 1);
}

syscall::lseek:return
/errno == 0/
{
	__seek(self->__moving - 1, arg0);
}

/* These may move it too. It is then unknown until the next lseek. */

syscall::preadv2:entry, syscall::pwritev2:entry, syscall::getdents:entry, syscall::getdents64:entry,
syscall::_llseek:entry
{
	__seek(arg0, -1);
}

syscall::sendfile:entry, syscall::sendfile64:entry
{
	__seek(arg0, -1);
	__seek(arg1, -1);
}

syscall::splice:entry, syscall::copy_file_range:entry
{
	__seek(arg0, -1);
	__seek(arg2, -1);
}
