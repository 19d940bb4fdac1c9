/*
 * Follows the calls that make, move and remove links, for realpath().
 *
 * Serves: realpath
 */

inline string __name = fullpath(args->path, args->dirfd);
inline string __new_name = fullpath(args->newpath, args->newdirfd);

function int __has_flag(int flag)
{
	return present(args->flags) && (args->flags & flag);
}

/* What is to have a new name. */
function string __source(int follows)
{
	return present(args->path) ? realpath(__name, follows) : "";
}

syscall::symlink*:return
/arg0 == 0/
{
	__note_link(__name, present(args->target) ? args->target : "", 1);
}

syscall::link*:return
/arg0 == 0/
{
	__note_link(__new_name, __source(__has_flag(AT_SYMLINK_FOLLOW)), 0);
}

syscall::unlink*:return, syscall::mkdir*:return
/arg0 == 0/
{
	__note_link(__name, "", 0);
}

syscall::rename*:return
/arg0 == 0/
{
	__note_rename(__source(0), __new_name, __has_flag(RENAME_EXCHANGE));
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
