// Addresses in each of the ways that strace has written them.
// args: -q -r addresses.strace
syscall::connect:entry { printf("%s\n", copyinsockaddr(arg1, arg2)); }
syscall::sendto:entry { printf("%s\n", copyinsockaddr(arg4, arg5)); }

syscall::sendmsg:entry, syscall::sendmmsg:entry
{
	this->header = (struct msghdr *)copyin(arg1, offsetof(struct msghdr, msg_namelen) + 4);
	printf("%s\n", copyinsockaddr((uintptr_t)this->header->msg_name, this->header->msg_namelen));
}

syscall::bind:entry
{
	this->in = (struct sockaddr_in *)copyin(arg1, sizeof (struct sockaddr));
	printf("%d %s\n", ntohs(this->in->sin_port), inet_ntoa(&this->in->sin_addr.s_addr));
	printf("%d %d %d %d\n", sizeof (struct sockaddr_in6), sizeof (struct sockaddr_un),
	    sizeof (struct sockaddr_storage), sizeof (struct mmsghdr));
}
// stdout: 192.0.2.1:80
// stdout: 192.0.2.2:81
// stdout: [::1]:82
// stdout: [fe80::1]:83
// stdout: /run/old
// stdout: /run/lo...
// stdout: <AF_UNSPEC>
// stdout: <none>
// stdout: 192.0.2.3:53
// stdout: /dev/log
// stdout: <none>
// stdout: 192.0.2.4:54
// stdout: 8080 0.0.0.0
// stdout: 28 110 128 64
// stdout:
// stderr: dtq: warning: 1 string read only in part, since the trace holds no more (strace keeps more with -s, and a live run with -x copysize)
