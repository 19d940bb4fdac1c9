// Each maker of descriptors, a socket's family, and which of them an exec closes.
// args: -q -r kinds.strace
syscall:::return /probefunc != "execve"/
{
	this->fd = probefunc == "socketpair" ? 7 : arg0;
	printf("%s %s %d\n", probefunc, fds[this->fd].fi_pathname, fds[this->fd].fi_family);
}

syscall::execve:return
{
	printf("%s %s %s %s %s\n", fds[8].fi_name, fds[11].fi_name, fds[12].fi_name, fds[14].fi_name,
	    fds[16].fi_name);
}
// stdout: socket <socket> 10
// stdout: accept <socket> 10
// stdout: accept <socket> -1
// stdout: socketpair <socket> 1
// stdout: eventfd <eventfd> 0
// stdout: epoll_create <eventpoll> 0
// stdout: inotify_init <inotify> 0
// stdout: signalfd4 <signalfd> 0
// stdout: signalfd4 <signalfd> 0
// stdout: pidfd_open <pidfd> 0
// stdout: io_uring_setup <io_uring> 0
// stdout: userfaultfd <userfaultfd> 0
// stdout: fanotify_init <fanotify> 0
// stdout: perf_event_open <perf_event> 0
// stdout: <eventfd> <unknown> <unknown> <userfaultfd> <unknown>
// stdout:
