/*
 * connections: each connect, accept and bind, with its address.
 *
 * Prints a line when one of those calls returns, for Internet and Unix sockets alike. The address
 * of an accept is the peer's, or "<none>" if the program did not ask for it. EINPROGRESS is a
 * connect that does not wait: it goes on, and may still fail. An accept that finds nobody waiting
 * is left out. The result is "-" if the thread ended before the call returned.
 *
 * Needs system calls with their memory: live, `dtq record` or strace.
 *
 * Example: dtq -s connections -c ./app address=:443
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D parameter name "" "Only threads of this name"
#pragma D parameter address "" "Only addresses that hold this text"

uint64_t start;
self uint64_t entered;
self string call;
self string fd;
self string address;
self uintptr_t peer;
self uintptr_t peer_size;
self socklen_t room;

inline uint64_t now = recorded("timestamp") ? timestamp : 0;
inline string call = probefunc == "accept4" ? "accept" : probefunc;

BEGIN
{
	require("memory", "syscall::connect:entry");
	require("syscall::connect:return");
	start = now;
	printf("%11s %7s  %-16s %-7s %4s %8s  %-13s %s\n", "TIME", "PID", "NAME", "CALL", "FD", "TOOK",
	    "RESULT", "ADDRESS");
}

syscall::connect:entry, syscall::bind:entry, syscall::accept*:entry
{
	self->entered = now;
	self->call = call;
	self->fd = lltostr((int)arg0);
}

syscall::connect:entry, syscall::bind:entry
{
	self->address = copyinsockaddr(arg1, arg2);
}

syscall::accept*:entry
{
	self->peer = arg1;
	self->peer_size = arg2;
	self->address = arg1 == 0 ? "<none>" : "<unknown>";
	self->room = arg1 == 0 ? 0 : *(socklen_t *)copyin(arg2, sizeof (socklen_t));
}

/* The kernel gives the address's whole size, but writes only as much as there is room for. */
syscall::accept*:return
/errno == 0 && self->peer != 0/
{
	this->size = *(socklen_t *)copyin(self->peer_size, sizeof (socklen_t));
	self->address = copyinsockaddr(self->peer, this->size < self->room ? this->size : self->room);
}

syscall::connect:return, syscall::bind:return, syscall::accept*:return
{
	self->call = call;
	this->result = errno != 0 ? errno_name(errno) :
	    call == "accept" ? strjoin("fd ", lltostr(arg0)) : "ok";
}

/* A call that began before the trace did has no descriptor. */
syscall::connect:return, syscall::bind:return, syscall::accept*:return, proc:::lwp-exit
/self->call != NULL/
{
	this->result = probeprov == "proc" ? "-" : this->result;
	this->address = self->address != NULL ? self->address : "<unknown>";
	if (is_named[$name] && index(this->address, $address) >= 0 &&
	    !(self->call == "accept" && this->result == "EAGAIN")) {
		printf("%11s %7d  %-16s %-7s %4s %8s  %-13s %s\n",
		    recorded("timestamp") ? format_quotient(now - start, 1000000000, 6) : "-", pid,
		    execname, self->call, self->fd != NULL ? self->fd : "-",
		    self->fd != NULL && now > self->entered ? format_duration(now - self->entered) : "-",
		    this->result, printable(this->address));
	}
	self->call = NULL;
	self->fd = NULL;
	self->address = NULL;
	self->peer = 0;
}
