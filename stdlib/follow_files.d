/*
 * Follows the calls that make, copy and close descriptors, and those that change directory.
 *
 * A fault ends a library's clause in silence, and so does an argument of a call that began before
 * the trace. So each clause first says that it does not know, and then reads what the trace may
 * lack. A descriptor from any other call stays "<unknown>".
 *
 * Serves: __directory __root __file_* fullpath realpath passed_fds
 * Requires: memory syscall::openat:entry syscall::openat:return
 * Requires: syscall::close:entry syscall::dup3:return
 */

self int __flags;
self uintptr_t __buffer;

inline int __given_fd = present(args->fd) ? args->fd : -1;
inline int __given_flags = present(args->flags) ? args->flags : -1;

/* What was there before the run. */

snapshot:::process
{
	__set_directory(args->cwd);
	__set_root(args->root);
}

/* A 64-bit kernel adds O_LARGEFILE to every open, though the C library defines it as 0. */
snapshot:::file
{
	__note_found_file(args->fd, args->path, args->flags & ~O_LARGEFILE, args->offset);
}

snapshot:::descriptor
/!args->is_new/
{
	__note_shown_file(args->fd, args->path);
}

/* Each process is taken to have tables of its own. */

syscall::clone:entry, syscall::clone3:entry
/(args->flags & (CLONE_FILES | CLONE_FS)) && !(args->flags & CLONE_THREAD)/
{
	doubt("two processes share their descriptors or directories, which dtq does not follow");
}

/* Files. */

syscall::open:return, syscall::creat:return, syscall::openat:return, syscall::openat2:return
/arg0 >= 0/
{
	__claim_descriptor(arg0);
	__open_file(arg0, args->dirfd, args->path,
	    probefunc == "creat" ? O_CREAT | O_WRONLY | O_TRUNC : __given_flags);
}

/* Sockets, pipes and the like. Their calls' flags for these two are those of open. */

inline int __inherited = O_CLOEXEC | O_NONBLOCK;

inline string __kind =
    probefunc == "socket" || probefunc == "accept" || probefunc == "accept4" ? "<socket>" :
    probefunc == "eventfd" || probefunc == "eventfd2" ? "<eventfd>" :
    probefunc == "epoll_create" || probefunc == "epoll_create1" ? "<eventpoll>" :
    probefunc == "inotify_init" || probefunc == "inotify_init1" ? "<inotify>" :
    probefunc == "timerfd_create" ? "<timerfd>" :
    probefunc == "memfd_create" ? "<memfd>" :
    probefunc == "pidfd_open" ? "<pidfd>" :
    probefunc == "io_uring_setup" ? "<io_uring>" :
    probefunc == "perf_event_open" ? "<perf_event>" :
    probefunc == "fanotify_init" ? "<fanotify>" : "<userfaultfd>";

/* For a call that has flags of its own for them. */
function int __as_for_open(int close_on_exec, int non_blocking)
{
	return !present(args->flags) ? -1 :
	    (args->flags & close_on_exec ? O_CLOEXEC : 0) | (args->flags & non_blocking ? O_NONBLOCK : 0);
}

syscall::accept:entry, syscall::pipe:entry, syscall::eventfd:entry, syscall::epoll_create:entry,
syscall::inotify_init:entry, syscall::signalfd:entry
{
	self->__flags = 0;
}

syscall::pidfd_open:entry, syscall::io_uring_setup:entry
{
	self->__flags = O_CLOEXEC;
}

syscall::accept4:entry, syscall::pipe2:entry, syscall::eventfd2:entry, syscall::epoll_create1:entry,
syscall::inotify_init1:entry, syscall::signalfd4:entry, syscall::timerfd_create:entry,
syscall::userfaultfd:entry
{
	self->__flags = present(args->flags) ? args->flags & __inherited : -1;
}

syscall::socket:entry, syscall::socketpair:entry
{
	self->__flags = present(args->type) ? args->type & __inherited : -1;
}

syscall::fanotify_init:entry
{
	self->__flags = __as_for_open(FAN_CLOEXEC, FAN_NONBLOCK);
}

syscall::memfd_create:entry
{
	self->__flags = __as_for_open(MFD_CLOEXEC, 0);
}

syscall::perf_event_open:entry
{
	self->__flags = __as_for_open(PERF_FLAG_FD_CLOEXEC, 0);
}

/* The family plus 1, so that it is unknown for a call that began before the trace. */
self int __family;

syscall::socket:entry, syscall::socketpair:entry, syscall::accept:entry, syscall::accept4:entry
{
	self->__family = 0;
	self->__family = 1 + (strstr(probefunc, "socket") != NULL ? arg0 : __file_family(arg0));
}

syscall::socket:return, syscall::accept:return, syscall::accept4:return, syscall::eventfd:return,
syscall::eventfd2:return, syscall::epoll_create:return, syscall::epoll_create1:return,
syscall::inotify_init:return, syscall::inotify_init1:return, syscall::timerfd_create:return,
syscall::memfd_create:return, syscall::pidfd_open:return, syscall::io_uring_setup:return,
syscall::perf_event_open:return, syscall::fanotify_init:return, syscall::userfaultfd:return
/arg0 >= 0/
{
	this->__name = __kind;
	__claim_descriptor(arg0);
	__open_nameless(arg0, this->__name,
	    self->__flags | (this->__name == "<inotify>" ? O_RDONLY : O_RDWR),
	    this->__name == "<socket>" ? self->__family - 1 : AF_UNSPEC);
}

/* Given a descriptor, these change it and make none. */

syscall::signalfd:return, syscall::signalfd4:return
/arg0 >= 0 && args->fd == -1/
{
	__claim_descriptor(arg0);
	__open_nameless(arg0, "<signalfd>", self->__flags | O_RDWR, AF_UNSPEC);
}

syscall::pipe:entry, syscall::pipe2:entry, syscall::getcwd:entry
{
	self->__buffer = arg0;
}

syscall::socketpair:entry
{
	self->__buffer = arg3;
}

syscall::pipe:return, syscall::pipe2:return, syscall::socketpair:return
/recorded("memory") && arg0 == 0/
{
	this->__pair = (int *)copyin(self->__buffer, 8);
	this->__is_pipe = probefunc != "socketpair";
	this->__name = this->__is_pipe ? "<pipe>" : "<socket>";
	this->__family = this->__is_pipe ? AF_UNSPEC : self->__family - 1;
	__claim_descriptor(this->__pair[0]);
	__claim_descriptor(this->__pair[1]);
	__open_nameless(this->__pair[0], this->__name,
	    self->__flags | (this->__is_pipe ? O_RDONLY : O_RDWR), this->__family);
	__open_nameless(this->__pair[1], this->__name,
	    self->__flags | (this->__is_pipe ? O_WRONLY : O_RDWR), this->__family);
}

/* Copies. */

syscall::dup:return, syscall::dup2:return, syscall::dup3:return
/arg0 >= 0/
{
	__duplicate(__given_fd, arg0, probefunc == "dup3" && (__given_flags & O_CLOEXEC));
}

function void __control_file(int fd, int command, int flags)
{
	if (command == F_DUPFD || command == F_DUPFD_CLOEXEC) {
		__duplicate(fd, arg0, command == F_DUPFD_CLOEXEC);
	} else if (command == F_SETFD) {
		__set_close_on_exec(fd, fd, flags & FD_CLOEXEC);
	} else if (command == F_SETFL) {
		__set_status(fd, flags, O_APPEND | FASYNC | O_DIRECT | O_NOATIME | O_NONBLOCK);
	}
}

syscall::fcntl:return, syscall::fcntl64:return
/arg0 >= 0/
{
	__control_file(args->fd, args->cmd, present(args->arg) ? args->arg : -1);
}

syscall::ioctl:entry
/args->request == FIOCLEX || args->request == FIONCLEX/
{
	__set_close_on_exec(args->fd, args->fd, args->request == FIOCLEX);
}

/* A descriptor keeps its file until close returns, so that a script sees it at the entry. */

syscall::close:entry
{
	__begin_close(args->fd);
}

syscall::close:return
{
	__end_close(args->fd);
}

syscall::close_range:return
/arg0 == 0/
{
	if (present(args->flags) && (args->flags & CLOSE_RANGE_CLOEXEC)) {
		__set_close_on_exec(args->first, args->last, 1);
	} else {
		__close_between(args->first, args->last);
	}
}

/* Directories. */

syscall::chdir:return, syscall::chroot:return
/arg0 == 0/
{
	this->__path = present(args->path) ? args->path : "";
	if (probefunc == "chdir") {
		__change_directory(this->__path);
	} else {
		__change_root(this->__path);
	}
}

syscall::fchdir:return
/arg0 == 0/
{
	__enter_directory(__given_fd);
}

/* Its result counts the NUL. A path that the trace holds only the start of is not taken. */
syscall::getcwd:return
/recorded("memory") && arg0 > 0/
{
	this->__name = __copy_name(self->__buffer);
	if (strlen(this->__name) + 1 == arg0) {
		__set_directory(this->__name);
	}
}
