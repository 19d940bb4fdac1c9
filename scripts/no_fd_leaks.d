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
/* The numbers of the descriptors that the call has made. */
this string leak_fds;

/* What is made. The clause that takes note of it comes after those that find its number. */

syscall::fcntl*:entry
{
	self->leak_copies = (int)arg1 == F_DUPFD || (int)arg1 == F_DUPFD_CLOEXEC;
}

/* These two give back the descriptor that they were given, if it is the one asked for. */
syscall::dup2:entry
{
	self->leak_copies = (int)arg0 != (int)arg1;
}

syscall::signalfd*:entry
{
	self->leak_copies = (int)arg0 == -1;
}

syscall::ioctl:entry
{
	this->leak_request = present(arg1) ? (uint32_t)arg1 : 0;
	self->leak_copies = this->leak_request == TIOCGPTPEER || this->leak_request == SIOCGSKNS ||
	    this->leak_request == NS_GET_USERNS || this->leak_request == NS_GET_PARENT ||
	    this->leak_request == KVM_CREATE_VM || this->leak_request == KVM_CREATE_VCPU ||
	    this->leak_request == USERFAULTFD_IOC_NEW;
}

/* With a flag, it gives its version. */
syscall::landlock_create_ruleset:entry
{
	self->leak_copies = present(arg2) && (uint32_t)arg2 == 0;
}

syscall::pipe*:entry
{
	self->leak_pair = arg0;
}

syscall::socketpair:entry
{
	self->leak_pair = arg3;
}

syscall::open*:return, syscall::creat:return, syscall::dup:return, syscall::dup3:return,
syscall::socket:return, syscall::accept*:return, syscall::eventfd*:return,
syscall::epoll_create*:return, syscall::timerfd_create:return, syscall::*notify_init*:return,
syscall::memfd_*:return, syscall::pidfd_open:return, syscall::pidfd_getfd:return,
syscall::mq_open:return, syscall::perf_event_open:return, syscall::userfaultfd:return,
syscall::io_uring_setup:return, syscall::bpf:return, syscall::seccomp:return,
syscall::fsopen:return, syscall::fsmount:return, syscall::fspick:return
{
	this->leak_fds = lltostr(arg0);
}

syscall::fcntl*:return, syscall::dup2:return, syscall::signalfd*:return, syscall::ioctl:return,
syscall::landlock_create_ruleset:return
{
	this->leak_fds = self->leak_copies ? lltostr(arg0) : "";
	self->leak_copies = 0;
}

syscall::pipe*:return, syscall::socketpair:return
/arg0 == 0 && self->leak_pair/
{
	this->leak_pair = (int *)copyin(self->leak_pair, 8);
	this->leak_fds = strjoin(strjoin(lltostr(this->leak_pair[0]), " "), lltostr(this->leak_pair[1]));
	self->leak_pair = 0;
}

syscall::recvmsg:return, syscall::recvmmsg:return, syscall::clone*:return
{
	this->leak_fds = passed_fds();
	if (this->leak_fds == "?") {
		doubt(strjoin("the trace does not show which descriptors came from ", probefunc));
	}
}

syscall::io_uring_enter:return, syscall::socketcall:return
/arg0 >= 0/
{
	doubt(strjoin("the trace does not show what is opened and closed through ", probefunc));
}

syscall::open*:return, syscall::creat:return, syscall::dup*:return, syscall::fcntl*:return,
syscall::socket:return, syscall::accept*:return, syscall::eventfd*:return,
syscall::epoll_create*:return, syscall::timerfd_create:return, syscall::*notify_init*:return,
syscall::memfd_*:return, syscall::pidfd_open:return, syscall::pidfd_getfd:return,
syscall::mq_open:return, syscall::perf_event_open:return, syscall::userfaultfd:return,
syscall::io_uring_setup:return, syscall::bpf:return, syscall::seccomp:return,
syscall::fsopen:return, syscall::fsmount:return, syscall::fspick:return, syscall::signalfd*:return,
syscall::ioctl:return, syscall::landlock_create_ruleset:return, syscall::pipe*:return,
syscall::socketpair:return, syscall::recvmsg:return, syscall::recvmmsg:return, syscall::clone*:return
{
	for (this->leak_number : split(this->leak_fds, " ")) {
		this->leak_fd = strtoll(this->leak_number);
		if (this->leak_fd > 2) {
			/* dup2 closes what had the number. */
			if (leak_file[pid, this->leak_fd] != NULL) {
				@leak_balance[leak_maker[pid, this->leak_fd], leak_file[pid, this->leak_fd]] =
				    sum(-1);
			}
			this->leak_file = cleanpath(fds[this->leak_fd].fi_pathname);
			if (this->leak_file == "<unknown>") {
				this->leak_file = strjoin(strjoin("<", probefunc), ">");
			}
			leak_maker[pid, this->leak_fd] = execname;
			leak_file[pid, this->leak_fd] = this->leak_file;
			@leak_balance[execname, this->leak_file] = sum(1);
			@leak_numbers[this->leak_fd] = count();
		}
	}
}

/* What is closed. At the return of close, another thread may have the number already. */

syscall::close:entry
/leak_file[pid, (int)arg0] != NULL/
{
	@leak_balance[leak_maker[pid, (int)arg0], leak_file[pid, (int)arg0]] = sum(-1);
	leak_maker[pid, (int)arg0] = NULL;
	leak_file[pid, (int)arg0] = NULL;
}

proc:::exit
{
	this->leak_is_killed = args[0] != CLD_EXITED;
}

/* fds[] knows what the first two have closed. After an exit, the pid may become another's. */
syscall::close_range:return, proc:::exec-success, proc:::exit
{
	for (this->leak_fd : @leak_numbers) {
		if (leak_file[pid, this->leak_fd] != NULL &&
		    (probename == "exit" || fds[this->leak_fd].fi_pathname == "<unknown>")) {
			if (probename != "exit" || this->leak_is_killed) {
				@leak_balance[leak_maker[pid, this->leak_fd], leak_file[pid, this->leak_fd]] =
				    sum(-1);
			}
			leak_maker[pid, this->leak_fd] = NULL;
			leak_file[pid, this->leak_fd] = NULL;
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
		if (aggval(@leak_balance[this->leak_name, this->leak_file]) > 0) {
			@leaks[this->leak_name, this->leak_file] =
			    sum(aggval(@leak_balance[this->leak_name, this->leak_file]));
		}
	}
	trunc(@leak_balance);
	trunc(@leak_numbers);
}

END
/agglen(@leaks) > 0/
{
	printf("%9s  %-16s %s\n", "LEFT OPEN", "NAME", "FILE");
	printa("%@9d  %-16s %S\n", @leaks);
}

END
{
	this->leaks = aggsum(@leaks);
	for (this->leak_name, this->leak_file : @leaks) {
		if (this->leaks > $max_leaks) {
			assert(0, "%s left %s open", this->leak_name, this->leak_file);
		}
	}
}
