/*
 * Follows the calls that make, copy and close descriptors, and those that change directory.
 *
 * A fault ends a library's clause in silence. So each clause first says that it does not know, and
 * then reads what the trace may lack. A descriptor from any other call stays "<unknown>".
 *
 * Serves: __directory __root __file_* fullpath realpath passed_fds
 * Requires: memory syscall::openat:entry syscall::openat:return
 * Requires: syscall::close:entry syscall::dup3:return
 */

self int __fd;
self int __command;
self int __flags;
self uint32_t __last;
self string __path;
self uintptr_t __buffer;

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

syscall::clone:entry
{
	this->__shared = arg0;
}

syscall::clone3:entry
/recorded("memory")/
{
	this->__shared = *(uint64_t *)copyin(arg0, 8);
}

syscall::clone:entry, syscall::clone3:entry
/(this->__shared & (CLONE_FILES | CLONE_FS)) && !(this->__shared & CLONE_THREAD)/
{
	doubt("two processes share their descriptors or directories, which dtq does not follow");
}

/* Files. */

syscall::open:entry, syscall::creat:entry, syscall::openat:entry, syscall::openat2:entry
{
	self->__fd = AT_FDCWD;
	self->__path = NULL;
	self->__flags = -1;
}

syscall::open:entry, syscall::creat:entry
/recorded("memory")/
{
	self->__path = __copy_name(arg0);
	self->__flags = probefunc == "open" ? arg1 : O_CREAT | O_WRONLY | O_TRUNC;
}

syscall::openat:entry
/recorded("memory")/
{
	self->__fd = arg0;
	self->__path = __copy_name(arg1);
	self->__flags = arg2;
}

syscall::openat2:entry
/recorded("memory")/
{
	self->__fd = arg0;
	self->__path = __copy_name(arg1);
	self->__flags = *(uint64_t *)copyin(arg2, 8);
}

syscall::open:return, syscall::creat:return, syscall::openat:return, syscall::openat2:return
/arg0 >= 0/
{
	__claim_descriptor(arg0);
	__open_file(arg0, self->__fd, self->__path, self->__flags);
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

syscall::accept:entry, syscall::pipe:entry, syscall::eventfd:entry, syscall::epoll_create:entry,
syscall::inotify_init:entry
{
	self->__flags = 0;
}

syscall::pidfd_open:entry, syscall::io_uring_setup:entry
{
	self->__flags = O_CLOEXEC;
}

syscall::epoll_create1:entry, syscall::inotify_init1:entry, syscall::userfaultfd:entry,
syscall::fanotify_init:entry
{
	self->__flags = -1;
	self->__flags = probefunc != "fanotify_init" ? arg0 & __inherited :
	    (arg0 & FAN_CLOEXEC ? O_CLOEXEC : 0) | (arg0 & FAN_NONBLOCK ? O_NONBLOCK : 0);
}

syscall::socket:entry, syscall::socketpair:entry, syscall::pipe2:entry, syscall::eventfd2:entry,
syscall::timerfd_create:entry, syscall::memfd_create:entry
{
	self->__flags = -1;
	self->__flags = probefunc != "memfd_create" ? arg1 & __inherited :
	    (arg1 & MFD_CLOEXEC ? O_CLOEXEC : 0);
}

syscall::accept4:entry
{
	self->__flags = -1;
	self->__flags = arg3 & __inherited;
}

syscall::perf_event_open:entry
{
	self->__flags = -1;
	self->__flags = arg4 & PERF_FLAG_FD_CLOEXEC ? O_CLOEXEC : 0;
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

syscall::signalfd:entry, syscall::signalfd4:entry
{
	self->__flags = -1;
	self->__fd = arg0;
	self->__flags = probefunc == "signalfd4" ? arg3 & __inherited : 0;
}

syscall::signalfd:return, syscall::signalfd4:return
/arg0 >= 0 && self->__fd == -1/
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

syscall::dup:entry, syscall::dup2:entry, syscall::dup3:entry
{
	self->__fd = -1;
	self->__flags = -1;
	self->__fd = arg0;
	self->__flags = probefunc == "dup3" ? arg2 : 0;
}

syscall::dup:return, syscall::dup2:return, syscall::dup3:return
/arg0 >= 0/
{
	__duplicate(self->__fd, arg0, self->__flags & O_CLOEXEC);
}

syscall::fcntl:entry, syscall::fcntl64:entry
{
	self->__command = -1;
	self->__flags = -1;
	self->__fd = arg0;
	self->__command = arg1;
	self->__flags = arg2;
}

/* F_DUPFD is 0, as are the variables when a wait for a lock began before the trace did. */
syscall::fcntl:return, syscall::fcntl64:return
/arg0 >= 0/
{
	if (self->__command == F_DUPFD_CLOEXEC || (self->__command == F_DUPFD && self->__fd + arg0 > 0)) {
		__duplicate(self->__fd, arg0, self->__command == F_DUPFD_CLOEXEC);
	} else if (self->__command == F_SETFD) {
		__set_close_on_exec(self->__fd, self->__fd, self->__flags & FD_CLOEXEC);
	} else if (self->__command == F_SETFL) {
		__set_status(self->__fd, self->__flags,
		    O_APPEND | FASYNC | O_DIRECT | O_NOATIME | O_NONBLOCK);
	}
}

syscall::ioctl:entry
/(uint32_t)arg1 == FIOCLEX || (uint32_t)arg1 == FIONCLEX/
{
	__set_close_on_exec(arg0, arg0, (uint32_t)arg1 == FIOCLEX);
}

/* A descriptor keeps its file until close returns, so that a script sees it at the entry. */

syscall::close:entry
{
	self->__fd = arg0;
	__begin_close(arg0);
}

syscall::close:return
{
	__end_close(self->__fd);
}

syscall::close_range:entry
{
	self->__flags = 0;
	self->__last = -1;
	self->__fd = arg0;
	self->__last = arg1;
	self->__flags = arg2;
}

syscall::close_range:return
/arg0 == 0/
{
	if (self->__flags & CLOSE_RANGE_CLOEXEC) {
		__set_close_on_exec(self->__fd, self->__last, 1);
	} else {
		__close_between(self->__fd, self->__last);
	}
}

/* Directories. */

syscall::fchdir:entry
{
	self->__fd = arg0;
}

syscall::chdir:entry, syscall::chroot:entry
{
	self->__path = "";
}

syscall::chdir:entry, syscall::chroot:entry
/recorded("memory")/
{
	self->__path = __copy_name(arg0);
}

syscall::chdir:return, syscall::chroot:return, syscall::fchdir:return
/arg0 == 0/
{
	if (probefunc == "chdir") {
		__change_directory(self->__path);
	} else if (probefunc == "chroot") {
		__change_root(self->__path);
	} else {
		__enter_directory(self->__fd);
	}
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
