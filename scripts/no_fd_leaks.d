/*
 * no_fd_leaks: a check that processes close the descriptors they open.
 *
 * A descriptor has leaked if the process that made it still has it when it exits, or when the trace
 * ends. Prints these by program and file. Descriptors 0 to 2 never count, nor do those that a
 * process inherited, that an exec closed, or that it had when a signal killed it. One that came
 * in a message counts. A run that uses io_uring or socketcall cannot be judged.
 *
 * Example: dtq check -s no_fd_leaks -c ./app max_leaks=2
 */

#pragma D option quiet
#pragma D parameter max_leaks 0 "The most descriptors that may be left open, in all processes"

/* By process and descriptor: who made it, and what it is. */
string leak_maker[int, int];
string leak_file[int, int];
this int leak_fd;
/* The numbers of the descriptors that the call has made, with spaces between. */
this string leak_fds;

/* The process no longer has the descriptor. Unless that is excused, it stays on the balance. */
function void leak_drop(int fd, int is_excused)
{
	if (leak_file[pid, fd] != NULL) {
		@leak_balance[leak_maker[pid, fd], leak_file[pid, fd]] = sum(is_excused ? -1 : 0);
		leak_maker[pid, fd] = leak_file[pid, fd] = NULL;
	}
}

function void leak_add(int fd)
{
	string file = cleanpath(fds[fd].fi_pathname);

	if (file == "<unknown>") {
		file = strjoin(strjoin("<", probefunc), ">");
	}
	/* dup2 closes what had the number. */
	leak_drop(fd, 1);
	leak_maker[pid, fd] = execname;
	leak_file[pid, fd] = file;
	@leak_balance[execname, file] = sum(1);
	@leak_numbers[fd] = count();
}

/* What is made. These calls give a new descriptor only at times. */

syscall::fcntl*:entry
{
	self->leak_copies = args->cmd == F_DUPFD || args->cmd == F_DUPFD_CLOEXEC;
}

/* These two give back the descriptor that they were given, if it is the one asked for. */
syscall::dup2:entry
{
	self->leak_copies = args->oldfd != args->newfd;
}

syscall::signalfd*:entry
{
	self->leak_copies = args->fd == -1;
}

inline int leak_by_request[uint32_t request] =
    request == TIOCGPTPEER || request == SIOCGSKNS || request == NS_GET_USERNS ||
    request == NS_GET_PARENT || request == KVM_CREATE_VM || request == KVM_CREATE_VCPU ||
    request == USERFAULTFD_IOC_NEW;

syscall::ioctl:entry
{
	self->leak_copies = present(args->request) && leak_by_request[args->request];
}

/* With a flag, it gives its version. */
syscall::landlock_create_ruleset:entry
{
	self->leak_copies = present(args->flags) && args->flags == 0;
}

syscall::fcntl*:return, syscall::dup2:return, syscall::signalfd*:return, syscall::ioctl:return,
syscall::landlock_create_ruleset:return
{
	this->leak_fds = self->leak_copies ? lltostr(arg0) : "";
	self->leak_copies = 0;
}

/* These give two. */

syscall::pipe*:entry
{
	self->leak_pair = args->pipefd;
}

syscall::socketpair:entry
{
	self->leak_pair = args->sv;
}

syscall::pipe*:return, syscall::socketpair:return
/arg0 == 0 && self->leak_pair/
{
	this->leak_pair = (int *)copyin(self->leak_pair, 8);
	this->leak_fds = strjoin(strjoin(lltostr(this->leak_pair[0]), " "), lltostr(this->leak_pair[1]));
	self->leak_pair = 0;
}

/* These give any number. */
syscall::recvmsg:return, syscall::recvmmsg:return, syscall::clone*:return
{
	this->leak_fds = passed_fds();
	if (this->leak_fds == "?") {
		doubt(strjoin("the trace does not show which descriptors came from ", probefunc));
	}
}

syscall::fcntl*:return, syscall::dup2:return, syscall::signalfd*:return, syscall::ioctl:return,
syscall::landlock_create_ruleset:return, syscall::pipe*:return, syscall::socketpair:return,
syscall::recvmsg:return, syscall::recvmmsg:return, syscall::clone*:return
{
	for (this->leak_number : split(this->leak_fds, " ")) {
		if (strtoll(this->leak_number) > 2) {
			leak_add(strtoll(this->leak_number));
		}
	}
}

/* These give one whenever they succeed. */
syscall::open*:return, syscall::creat:return, syscall::dup:return, syscall::dup3:return,
syscall::socket:return, syscall::accept*:return, syscall::eventfd*:return,
syscall::epoll_create*:return, syscall::timerfd_create:return, syscall::*notify_init*:return,
syscall::memfd_*:return, syscall::pidfd_open:return, syscall::pidfd_getfd:return,
syscall::mq_open:return, syscall::perf_event_open:return, syscall::userfaultfd:return,
syscall::io_uring_setup:return, syscall::bpf:return, syscall::seccomp:return,
syscall::fsopen:return, syscall::fsmount:return, syscall::fspick:return
/arg0 > 2/
{
	leak_add(arg0);
}

syscall::io_uring_enter:return, syscall::socketcall:return
/arg0 >= 0/
{
	doubt(strjoin("the trace does not show what is opened and closed through ", probefunc));
}

/* What is closed. At the return of close, another thread may have the number already. */

syscall::close:entry
{
	leak_drop(args->fd, 1);
}

proc:::exit
{
	this->leak_is_killed = args[0] != CLD_EXITED;
}

/* fds[] knows what the first two have closed. After an exit, the pid may become another's. */
syscall::close_range:return, proc:::exec-success, proc:::exit
{
	for (this->leak_fd : @leak_numbers) {
		if (probename == "exit" || fds[this->leak_fd].fi_pathname == "<unknown>") {
			leak_drop(this->leak_fd, probename != "exit" || this->leak_is_killed);
		}
	}
}

/* To name this call is to refuse a log that was filtered. */
syscall::exit_group:entry
{
}

/* What is left. */

END
{
	for (this->leak_name, this->leak_file : @leak_balance) {
		this->leaks = aggval(@leak_balance[this->leak_name, this->leak_file]);
		if (this->leaks > 0) {
			@leaks[this->leak_name, this->leak_file] = sum(this->leaks);
		}
	}
	this->leaks = aggsum(@leaks);
	for (this->leak_name, this->leak_file : @leaks) {
		row("leaks", "LEFT OPEN", aggval(@leaks[this->leak_name, this->leak_file]),
		    "NAME", this->leak_name, "FILE", this->leak_file);
		if (this->leaks > $max_leaks) {
			assert(0, "%s left %s open", this->leak_name, this->leak_file);
		}
	}
	trunc(@leak_balance);
	trunc(@leak_numbers);
}
