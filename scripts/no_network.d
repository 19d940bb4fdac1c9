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

inline int network_family[uintptr_t name] = *(uint16_t *)copyin(name, 2);

/* To bind or to send, an IPv4 socket takes AF_UNSPEC for AF_INET. */
inline int network_means_ipv4[uintptr_t name, size_t size] = network_family[name] == AF_UNSPEC &&
    size >= 16 && probefunc != "connect" &&
    (fds[arg0].fi_family == AF_INET || fds[arg0].fi_family == -1);

inline string network_at[uintptr_t name, size_t size] = !name || size < 2 ? "" :
    network_is_internet[network_family[name]] ? copyinsockaddr(name, size) :
    !network_means_ipv4[name, size] ? "" : strjoin(strjoin(inet_ntoa(copyin(name + 4, 4)), ":"),
    lltostr(ntohs(*(uint16_t *)copyin(name + 2, 2))));

inline int network_is_allowed[string address] = address == "" || ($allow_loopback &&
    (index(address, "127.") == 0 || index(address, "[::1]") == 0 ||
    index(address, "[::ffff:127.") == 0));

syscall::connect:entry, syscall::bind:entry
{
	this->network_address = network_at[arg1, (socklen_t)arg2];
}

/* A datagram needs no connection. */
syscall::sendto:entry
{
	this->network_address = network_at[arg4, (socklen_t)arg5];
}

inline int network_may_be_internet[int fd] =
    fds[fd].fi_family == -1 || network_is_internet[fds[fd].fi_family];

/* msg_name and msg_namelen come first in a message. */
inline string network_of_message[uintptr_t message] =
    network_at[*(uintptr_t *)copyin(message, 8), *(socklen_t *)copyin(message + 8, 4)];

syscall::sendmsg:entry, syscall::sendmmsg:entry
/network_may_be_internet[arg0]/
{
	this->network_address = network_of_message[arg1];
}

syscall::sendmmsg:entry
/network_may_be_internet[arg0]/
{
	if (arg2 > 1 && network_is_allowed[this->network_address]) {
		this->network_address = network_of_message[arg1 + 64];
	}
	if (arg2 > 2 && network_is_allowed[this->network_address]) {
		this->network_address = network_of_message[arg1 + 128];
	}
	if (arg2 > 3 && network_is_allowed[this->network_address]) {
		this->network_address = network_of_message[arg1 + 192];
	}
	if (arg2 > 4 && network_is_allowed[this->network_address]) {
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
			doubt(strjoin(execname, " got a descriptor, which the trace does not show to be no socket"));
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
	network_is_unbound[pid, (int)arg0] = network_is_internet[fds[arg0].fi_family];
}

syscall::bind:entry, syscall::close:entry
{
	network_is_unbound[pid, (int)arg0] = 0;
}

syscall::listen:entry
/network_is_unbound[pid, (int)arg0]/
{
	this->network_address = fds[arg0].fi_family == AF_INET ? "0.0.0.0:0" : "[::]:0";
}

syscall::socket:entry
/!network_is_internet[arg0] && (int)arg0 != AF_UNIX && (int)arg0 != AF_NETLINK &&
    (int)arg0 != AF_ALG && (int)arg0 != AF_KEY/
{
	this->network_address = strjoin("family ", lltostr((int)arg0));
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
/agglen(@network) > 0/
{
	printf("%8s  %-16s %-10s %s\n", "ATTEMPTS", "NAME", "SYSCALL", "ADDRESS");
	printa("%@8d  %-16s %-10s %s\n", @network);
}
