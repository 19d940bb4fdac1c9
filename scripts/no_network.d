/*
 * no_network: a check that a run keeps off the network.
 *
 * Fails on each attempt to connect, send or bind to an IPv4 or IPv6 address, or to listen at one,
 * even if the attempt fails, and prints the addresses. So does making a socket of another family
 * that can leave the machine, such as AF_PACKET. Unix, netlink and AF_ALG sockets are no network.
 * A run cannot be judged if it uses io_uring or socketcall, or gets a descriptor from a process
 * that is not traced.
 *
 * Example: dtq check -s no_network -c 'make test' allow_loopback=1
 */

#pragma D option quiet
#pragma D parameter allow_loopback 0 "With 1, 127.0.0.0/8 and ::1 may be used"

this string network_address;

inline int network_is_internet[int family] = family == AF_INET || family == AF_INET6;

inline int network_may_be_internet[int fd] =
    fds[fd].fi_family == -1 || network_is_internet[fds[fd].fi_family];

inline int network_is_allowed[string address] =
    address == "" || ($allow_loopback && matches(address, "^(127\\.|\\[::1]|\\[::ffff:127\\.)"));

/* The Internet address in a struct sockaddr, or "". */
function string network_at(uintptr_t name, socklen_t size)
{
	int family = name != 0 && size >= 2 ? *(uint16_t *)copyin(name, 2) : -1;

	/* To bind or to send, an IPv4 socket takes AF_UNSPEC for AF_INET. */
	if (family == AF_UNSPEC && size >= 16 && probefunc != "connect" &&
	    (fds[args->fd].fi_family == AF_INET || fds[args->fd].fi_family == -1)) {
		return strjoin(strjoin(inet_ntoa(copyin(name + 4, 4)), ":"),
		    lltostr(ntohs(*(uint16_t *)copyin(name + 2, 2))));
	}
	return network_is_internet[family] ? copyinsockaddr(name, size) : "";
}

/* msg_name and msg_namelen come first in a message. */
function string network_of_message(uintptr_t message)
{
	return network_at(*(uintptr_t *)copyin(message, 8), *(socklen_t *)copyin(message + 8, 4));
}

/* Of several messages, the first that is not allowed is reported. */
function void network_try_message(int place)
{
	if (args->vlen > place && network_is_allowed[this->network_address]) {
		this->network_address = network_of_message(args->msgvec + 64 * place);
	}
}

syscall::connect:entry, syscall::bind:entry
{
	this->network_address = network_at(args->addr, args->addrlen);
}

/* A datagram needs no connection. */
syscall::sendto:entry
{
	this->network_address = network_at(args->dest_addr, args->addrlen);
}

syscall::sendmsg:entry, syscall::sendmmsg:entry
/network_may_be_internet[args->fd]/
{
	this->network_address = network_of_message(arg1);
}

syscall::sendmmsg:entry
/network_may_be_internet[args->fd]/
{
	network_try_message(1);
	network_try_message(2);
	network_try_message(3);
	if (args->vlen > 4 && network_is_allowed[this->network_address]) {
		doubt("only the first 4 addresses of a sendmmsg are read");
	}
}

/* A descriptor that no traced process has sent may be a socket that is connected already. */

syscall::sendmsg:entry
{
	for (this->network_fd : split(passed_fds(), " ?")) {
		network_fds_under_way++;
	}
}

syscall::recvmsg:return, syscall::recvmmsg:return
{
	for (this->network_fd : split(passed_fds(), " ")) {
		if (--network_fds_under_way < 0) {
			doubt(strjoin(execname,
			    " got a descriptor, which the trace does not show to be no socket"));
		}
	}
}

syscall::io_uring_setup:return, syscall::io_uring_enter:return, syscall::socketcall:return
/arg0 >= 0/
{
	doubt(strjoin("the trace does not show what is done with sockets through ", probefunc));
}

/* A socket that listens without having been bound does so at every address. */
syscall::socket:return
/arg0 >= 0/
{
	network_is_unbound[pid, arg0] = network_is_internet[fds[arg0].fi_family];
}

syscall::bind:entry, syscall::close:entry
{
	network_is_unbound[pid, args->fd] = 0;
}

syscall::listen:entry
/network_is_unbound[pid, args->fd]/
{
	this->network_address = fds[args->fd].fi_family == AF_INET ? "0.0.0.0:0" : "[::]:0";
}

syscall::socket:entry
/!network_is_internet[args->domain] && args->domain != AF_UNIX && args->domain != AF_NETLINK &&
    args->domain != AF_ALG && args->domain != AF_KEY/
{
	this->network_address = strjoin("family ", lltostr(args->domain));
}

syscall::connect:entry, syscall::bind:entry, syscall::sendto:entry, syscall::sendmsg:entry,
syscall::sendmmsg:entry, syscall::listen:entry, syscall::socket:entry
/!network_is_allowed[this->network_address]/
{
	@network[execname, probefunc, this->network_address] = count();
	assert(0, "%s used the network: %s %s", execname, probefunc, this->network_address);
}

/* A run that makes none of these calls passes, so something else must show that it was seen. */
proc:::exit, syscall::exit_group:entry
{
}

END
{
	for (this->network_name, this->network_call, this->network_address : @network) {
		row("network", "ATTEMPTS",
		    aggval(@network[this->network_name, this->network_call, this->network_address]),
		    "NAME", this->network_name, "SYSCALL", this->network_call,
		    "ADDRESS", this->network_address);
	}
}
