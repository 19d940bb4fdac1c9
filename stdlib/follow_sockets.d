/*
 * Follows the two ends of each socket. A live run has them from the kernel, just before the call
 * that changes them returns. Other traces have only what the calls' arguments show.
 *
 * Serves: __file_local __file_peer __file_protocol
 * Requires: syscall::socket:return syscall::connect:return syscall::accept4:return
 */

self string __given, __new_local, __new_peer;
self int __new_protocol;
self uintptr_t __address, __address_size;
self socklen_t __room;

/* A log from `strace -yy` has the first probe too, but only for TCP. */
inline int __kernel_tells = recorded("snapshot:::socket") && recorded("snapshot:::file");

/* The kernel picks a port in place of 0, and an abstract name in place of none. */
function string __as_bound(string address)
{
	return matches(address, "^[0-9[].*:0$") ? "" : address;
}

/* A connection has a particular address, whatever its socket or its listener was bound to. */
function string __as_connected(string address)
{
	return matches(address, "^(0\\.0\\.0\\.0|\\[::\\]|\\[::ffff:0\\.0\\.0\\.0\\]):") ? "" : address;
}

syscall::socket:return
/arg0 >= 0/
{
	this->__type = args->type & 0xf;
	__set_peer(arg0, this->__type == SOCK_STREAM ? "" : "<none>");
	__set_protocol(arg0, args->domain != AF_INET && args->domain != AF_INET6 ? 0 :
	    args->protocol != 0 ? args->protocol : this->__type == SOCK_STREAM ? IPPROTO_TCP :
	    this->__type == SOCK_DGRAM ? IPPROTO_UDP : -1);
}

/* follow_files.d has left the two descriptors in this->__pair. */
syscall::socketpair:return
/recorded("memory") && arg0 == 0 && __file_family(this->__pair[0]) == AF_UNIX/
{
	__set_local(this->__pair[0], "<unnamed>");
	__set_local(this->__pair[1], "<unnamed>");
	__set_peer(this->__pair[0], "<unnamed>");
	__set_peer(this->__pair[1], "<unnamed>");
	__set_protocol(this->__pair[0], 0);
	__set_protocol(this->__pair[1], 0);
}

/* What the calls show. */

syscall::connect:entry, syscall::bind:entry
{
	self->__given = "<unknown>";
	self->__given = copyinsockaddr(args->addr, args->addrlen);
}

syscall::connect:return
/errno == 0 || errno == EINPROGRESS/
{
	__set_peer(args->fd, self->__given == "<AF_UNSPEC>" ? "<none>" : self->__given);
	__set_local(args->fd, __as_connected(__file_local(args->fd)));
}

syscall::bind:return
/errno == 0/
{
	__set_local(args->fd, self->__given == "<unnamed>" ? "" : __as_bound(self->__given));
}

syscall::listen:return
/errno == 0/
{
	__set_peer(args->fd, "<none>");
}

syscall::accept:return, syscall::accept4:return
/arg0 >= 0/
{
	__set_local(arg0, __as_connected(__file_local(args->fd)));
	__set_protocol(arg0, __file_protocol(args->fd));
}

syscall::accept:entry, syscall::accept4:entry, syscall::getsockname:entry, syscall::getpeername:entry
/!__kernel_tells/
{
	self->__room = 0;
	self->__address = arg1;
	self->__address_size = arg2;
	self->__room = arg1 == 0 ? 0 : *(socklen_t *)copyin(arg2, 4);
}

/* The kernel gives the address's whole size, but writes only as much as there is room for. */
syscall::accept:return, syscall::accept4:return, syscall::getsockname:return,
syscall::getpeername:return
/!__kernel_tells && errno == 0 && self->__room != 0/
{
	this->__size = *(socklen_t *)copyin(self->__address_size, 4);
	if (this->__size <= self->__room) {
		this->__end = copyinsockaddr(self->__address, this->__size);
		if (probefunc == "getsockname") {
			__set_local(args->fd, __as_bound(this->__end));
		} else {
			__set_peer(probefunc == "getpeername" ? args->fd : arg0, this->__end);
		}
	}
}

/* What the kernel tells stands over that. It comes before the return, and so must wait for it. */

self int __told_fd, __is_told;

function void __take_told()
{
	__set_local(self->__told_fd, __as_bound(self->__new_local));
	__set_peer(self->__told_fd, self->__new_peer);
	__set_protocol(self->__told_fd, self->__new_protocol);
}

syscall::connect:entry, syscall::bind:entry, syscall::listen:entry, syscall::accept:entry,
syscall::accept4:entry
{
	self->__is_told = 0;
}

snapshot:::socket
{
	self->__is_told = 1;
	self->__told_fd = args->fd;
	self->__new_local = args->local;
	self->__new_peer = args->peer;
	self->__new_protocol = args->protocol;
	__take_told();
}

syscall::connect:return, syscall::bind:return, syscall::listen:return, syscall::accept:return,
syscall::accept4:return
/self->__is_told && (arg0 == self->__told_fd || !startswith(probefunc, "accept"))/
{
	__take_told();
}
