/*
 * connections: each connect, accept and bind, with its address.
 *
 * Prints a row when one of those calls returns, for Internet and Unix sockets alike. The address
 * of an accept is the peer's, or "<none>" if the program did not ask for it. EINPROGRESS is a
 * connect that does not wait: it goes on, and may still fail. An accept that finds nobody waiting
 * is left out. The result is "-" if the thread ended before the call returned, and so is the FD of
 * a call that began before the trace did.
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
self string call, address;
self int has_entered, fd;
self uint64_t entered;
self uintptr_t peer, peer_size;
self socklen_t room;

BEGIN
{
	require("memory", "syscall::connect:entry");
	require("syscall::connect:return");
	start = trace_time;
}

syscall::connect:entry, syscall::bind:entry, syscall::accept*:entry
{
	self->call = probefunc;
	self->has_entered = 1;
	self->entered = trace_time;
	self->fd = args->fd;
}

syscall::connect:entry, syscall::bind:entry
{
	self->address = copyinsockaddr(args->addr, args->addrlen);
}

syscall::accept*:entry
{
	self->peer = args->addr;
	self->peer_size = args->addrlen;
	self->address = args->addr == 0 ? "<none>" : "<unknown>";
	self->room = args->addr == 0 ? 0 : *(socklen_t *)copyin(args->addrlen, sizeof (socklen_t));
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
	self->call = probefunc;
	this->result = result_name(errno);
	this->new_fd = arg0;
}

syscall::connect:return, syscall::bind:return, syscall::accept*:return, proc:::lwp-exit
/self->call != NULL/
{
	this->is_accept = startswith(self->call, "accept");
	this->address = self->address != NULL ? self->address : "<unknown>";
	if (is_named[$name] && index(this->address, $address) >= 0 &&
	    !(this->is_accept && this->result == "EAGAIN")) {
		row("connections", "TIME", seconds_since(start), "PID", as_key(pid), "NAME", execname,
		    "CALL", this->is_accept ? "accept" : self->call,
		    "FD", self->has_entered ? as_key(self->fd) : NULL,
		    "TOOK", self->has_entered && trace_time > self->entered ?
		        as_duration(trace_time - self->entered) : NULL,
		    "RESULT", this->result != "" ? this->result : NULL,
		    "NEW FD", this->is_accept && this->result == "ok" ? as_key(this->new_fd) : NULL,
		    "ADDRESS", this->address);
	}
	self->call = self->address = NULL;
	self->has_entered = self->peer = 0;
}
