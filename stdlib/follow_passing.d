/*
 * Finds the descriptors that a message carries or that clone makes, for passed_fds().
 *
 * Serves: passed_fds
 */

self uintptr_t __message;
self int __is_local;
self uintptr_t __pidfd;

inline uintptr_t __control[uintptr_t message] = *(uintptr_t *)copyin(message + 32, 8);
inline size_t __control_size[uintptr_t message] = *(size_t *)copyin(message + 40, 8);

/* Only a Unix socket carries descriptors. */
syscall::sendmsg:entry, syscall::recvmsg:entry, syscall::recvmmsg:entry
{
	self->__is_local = 1;
	self->__is_local = __file_family(arg0) == AF_UNIX || __file_family(arg0) == -1;
}

syscall::sendmsg:entry
{
	__set_passed(self->__is_local ? "?" : "");
	if (recorded("memory") && self->__is_local) {
		__note_rights(__control[arg1], __control_size[arg1]);
	}
}

syscall::recvmsg:entry, syscall::recvmmsg:entry
{
	self->__message = arg1;
}

/* Of several messages, the later ones are not read. */
syscall::recvmsg:return, syscall::recvmmsg:return
{
	__set_passed(self->__is_local && arg0 >= 0 ? "?" : "");
	if (recorded("memory") && self->__is_local && (probefunc == "recvmsg" ? arg0 >= 0 : arg0 == 1)) {
		__note_rights(__control[self->__message], __control_size[self->__message]);
		for (this->__number : split(passed_fds(), " ")) {
			__open_nameless(strtoll(this->__number), "<received>",
			    present(args->flags) && (args->flags & MSG_CMSG_CLOEXEC) ? O_CLOEXEC : 0, -1);
		}
	}
}

syscall::clone:entry, syscall::clone3:entry
{
	self->__pidfd = 0;
}

syscall::clone:entry
/arg0 & CLONE_PIDFD/
{
	self->__pidfd = arg2;
}

syscall::clone3:entry
/recorded("memory") && (*(uint64_t *)copyin(arg0, 8) & CLONE_PIDFD)/
{
	self->__pidfd = *(uintptr_t *)copyin(arg0 + 8, 8);
}

syscall::clone:return, syscall::clone3:return
{
	__set_passed(self->__pidfd && arg0 > 0 ? "?" : "");
	if (recorded("memory") && self->__pidfd && arg0 > 0) {
		this->__made = *(int *)copyin(self->__pidfd, 4);
		__open_nameless(this->__made, "<pidfd>", O_RDWR | O_CLOEXEC, AF_UNSPEC);
		__set_passed(lltostr(this->__made));
	}
}
