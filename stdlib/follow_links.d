/*
 * Follows the calls that make, move and remove links, for realpath().
 *
 * Serves: realpath
 */

/* The name that a call makes or removes, and what it is to lead to. */
self string __name;
self string __target;
self int __exchanges;

syscall::symlink*:entry, syscall::link*:entry, syscall::unlink*:entry, syscall::mkdir*:entry,
syscall::rename*:entry
{
	self->__name = NULL;
	self->__target = "";
	self->__exchanges = 0;
}

syscall::symlink:entry, syscall::symlinkat:entry
/recorded("memory")/
{
	self->__target = __copy_name(arg0);
}

syscall::link:entry, syscall::rename:entry
/recorded("memory")/
{
	self->__target = realpath(fullpath(__copy_name(arg0)), 0);
}

syscall::linkat:entry
/recorded("memory")/
{
	self->__target = realpath(fullpath(__copy_name(arg1), arg0), arg4 & AT_SYMLINK_FOLLOW);
}

syscall::renameat*:entry
/recorded("memory")/
{
	self->__target = realpath(fullpath(__copy_name(arg1), arg0), 0);
}

syscall::unlink:entry, syscall::mkdir:entry
/recorded("memory")/
{
	self->__name = fullpath(__copy_name(arg0));
}

syscall::unlinkat:entry, syscall::mkdirat:entry
/recorded("memory")/
{
	self->__name = fullpath(__copy_name(arg1), arg0);
}

syscall::symlink:entry, syscall::link:entry, syscall::rename:entry
/recorded("memory")/
{
	self->__name = fullpath(__copy_name(arg1));
}

syscall::symlinkat:entry
/recorded("memory")/
{
	self->__name = fullpath(__copy_name(arg2), arg1);
}

syscall::linkat:entry, syscall::renameat*:entry
/recorded("memory")/
{
	self->__name = fullpath(__copy_name(arg3), arg2);
}

syscall::renameat2:entry
{
	self->__exchanges = arg4 & RENAME_EXCHANGE;
}

syscall::symlink*:return, syscall::link*:return, syscall::unlink*:return, syscall::mkdir*:return
/arg0 == 0 && self->__name != NULL/
{
	__note_link(self->__name, self->__target, index(probefunc, "symlink") == 0);
}

syscall::rename*:return
/arg0 == 0 && self->__name != NULL/
{
	__note_rename(self->__target, self->__name, self->__exchanges);
}

/* `strace -y` shows where an open has led. */

self string __opened;

snapshot:::descriptor
{
	self->__opened = args->is_new && index(args->path, "/") == 0 ? args->path : "";
}

syscall::open:return, syscall::creat:return, syscall::openat:return, syscall::openat2:return
/self->__opened != NULL && self->__opened != ""/
{
	if (arg0 >= 0 && realpath(__file_path(arg0)) != self->__opened) {
		__note_link(__file_path(arg0), self->__opened, 0);
	}
	self->__opened = NULL;
}
