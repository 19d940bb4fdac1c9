/*
 * no_network: a check that a run keeps off the network.
 *
 * Fails on each attempt to connect, send or bind to an IPv4 or IPv6 address, or to listen at one,
 * even if the attempt fails, and prints the addresses. So does making a socket of another family
 * that can leave the machine, such as AF_PACKET. Unix, netlink and AF_ALG sockets are no network.
 * Of a sendmmsg, the first message is looked at.
 *
 * Example: dtq check -s no_network -c 'make test' allow_loopback=1
 */

#pragma D option quiet
#pragma D parameter allow_loopback 0 "With 1, 127.0.0.0/8 and ::1 may be used"

this string network_address;

inline int network_is_internet[int family] = family == AF_INET || family == AF_INET6;

syscall::connect:entry, syscall::bind:entry
/arg2 >= 2 && network_is_internet[*(uint16_t *)copyin(arg1, 2)]/
{
	this->network_address = copyinsockaddr(arg1, arg2);
}

/* A datagram needs no connection. */
syscall::sendto:entry
/arg4 && arg5 >= 2 && network_is_internet[*(uint16_t *)copyin(arg4, 2)]/
{
	this->network_address = copyinsockaddr(arg4, arg5);
}

syscall::sendmsg:entry, syscall::sendmmsg:entry
/fds[arg0].fi_family == -1 || network_is_internet[fds[arg0].fi_family]/
{
	/* A log or a recording holds no more than msg_name and msg_namelen. */
	this->network_message = (struct msghdr *)copyin(arg1, 12);
	this->network_name = (uintptr_t)this->network_message->msg_name;
	if (this->network_name && this->network_message->msg_namelen >= 2 &&
	    network_is_internet[*(uint16_t *)copyin(this->network_name, 2)]) {
		this->network_address =
		    copyinsockaddr(this->network_name, this->network_message->msg_namelen);
	}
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
/this->network_address != ""/
{
	this->network_is_loopback = index(this->network_address, "127.") == 0 ||
	    index(this->network_address, "[::1]") == 0 ||
	    index(this->network_address, "[::ffff:127.") == 0;
	if (!$allow_loopback || !this->network_is_loopback) {
		@network[execname, probefunc, this->network_address] = count();
		assert(0, "%s used the network: %s %s", execname, probefunc, this->network_address);
	}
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
