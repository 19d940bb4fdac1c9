/*
 * tcp_life: each TCP connection, with its process, ends, bytes and lifetime.
 *
 * Prints a row when the last descriptor of a connection is closed, in whichever process. The row
 * names the process that last sent or received on it. SIDE is "client" after a connect and "server"
 * after an accept. END is "closed", the first error that the program was given, or "open" if the
 * trace ended first. A connection that was made before the trace has no SIDE and no LIFETIME, and
 * is shown only if it is used.
 *
 * The bytes are those that system calls moved, so what goes through io_uring is not seen.
 *
 * Needs system calls with their memory: live, `dtq record` or strace, best with -yy. It needs no
 * root for a command or a process of your own.
 *
 * Example: dtq -s tcp_life -c ./app address=:443
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D parameter name "" "Only threads of this name"
#pragma D parameter address "" "Only connections with an end that holds this text"

/* By fi_id. */
string local[int64_t], peer[int64_t], side[int64_t], user[int64_t];
int owner[int64_t], error[int64_t];
uint64_t began[int64_t], sent[int64_t], received[int64_t];

int open_count;
self int64_t source, sink, closing;
self string callee;
self uint64_t entered;
self uintptr_t option;

/* A log does not always tell the protocol. Only a stream is accepted, and few are not TCP. */
function int is_tcp(int fd, int is_accepted)
{
	int protocol = fds[fd].fi_protocol;

	return protocol == IPPROTO_TCP || protocol == 262 /* MPTCP */ ||
	    (protocol == -1 && is_accepted && matches(fds[fd].fi_peer, "^[0-9[].*:[0-9]+$"));
}

function void note_user(int64_t id)
{
	owner[id] = pid;
	user[id] = execname;
}

function int64_t follow(int fd)
{
	int64_t id = fds[fd].fi_id;

	if (user[id] == NULL) {
		@open[id] = sum(1);
		++open_count;
		note_user(id);
		peer[id] = fds[fd].fi_peer;
		local[id] = fds[fd].fi_local;
	}
	return id;
}

/* 0 unless the descriptor is a connection. A log may show an end only some time after the start. */
function int64_t connection_at(int fd)
{
	int64_t id = fds[fd].fi_id;

	if (user[id] == NULL) {
		return is_tcp(fd, 0) && fds[fd].fi_peer != "<none>" ? follow(fd) : 0;
	}
	if (local[id] == "<unknown>") {
		local[id] = fds[fd].fi_local;
	}
	if (peer[id] == "<unknown>") {
		peer[id] = fds[fd].fi_peer;
	}
	return id;
}

function void note_error(int64_t id, int number)
{
	if (error[id] == 0 && (number == ECONNREFUSED || number == ECONNRESET || number == EPIPE ||
	    number == ETIMEDOUT || number == EHOSTUNREACH || number == ENETUNREACH)) {
		error[id] = number;
	}
}

function void finish(int64_t id, string how, uint64_t time)
{
	if (($name == "" || user[id] == substr($name, 0, 15)) &&
	    (index(local[id], $address) >= 0 || index(peer[id], $address) >= 0)) {
		row("connections", "PID", as_key(owner[id]), "NAME", user[id], "SIDE", side[id],
		    "LOCAL", local[id], "PEER", peer[id],
		    "SENT", as_size(sent[id]), "RECEIVED", as_size(received[id]),
		    "LIFETIME", side[id] != NULL && time > began[id] ? as_duration(time - began[id]) : NULL,
		    "END", error[id] != 0 ? result_name(error[id]) : how);
	}
	local[id] = peer[id] = side[id] = user[id] = NULL;
	owner[id] = error[id] = began[id] = sent[id] = received[id] = 0;
	@open[id] = sum(-1);
	if (agglen(@open) > 2 * --open_count + 100) {
		trunc(@open, open_count);
	}
}

BEGIN
{
	require("memory", "syscall::connect:entry");
	require("syscall::connect:return");
}

/* A connection begins. A second connect only asks how the first has gone. */

syscall::connect:entry
{
	self->callee = copyinsockaddr(args->addr, args->addrlen);
	self->entered = trace_time;
}

syscall::connect:return
/self->callee != NULL && self->callee != "<AF_UNSPEC>" && is_tcp(args->fd, 0)/
{
	this->is_new = user[fds[args->fd].fi_id] == NULL && errno != EISCONN && errno != EALREADY;
	this->id = fds[args->fd].fi_id;
	if (!this->is_new && user[this->id] != NULL && error[this->id] != 0) {
		this->is_new = errno != ECONNABORTED && errno != error[this->id];
		if (this->is_new) {
			finish(this->id, "closed", self->entered);
		}
	}
	follow(args->fd);
	if (this->is_new) {
		side[this->id] = "client";
		began[this->id] = self->entered;
	}
	if (this->is_new && errno != 0 && errno != EINPROGRESS && errno != EINTR && errno < 512) {
		error[this->id] = errno;
		local[this->id] = "<none>";
	}
	if (peer[this->id] == "<none>" || peer[this->id] == "<unknown>") {
		peer[this->id] = self->callee;
	}
	note_error(this->id, errno);
}

syscall::connect:return
{
	self->callee = NULL;
}

syscall::accept:return, syscall::accept4:return
/arg0 >= 0 && is_tcp(arg0, 1)/
{
	this->id = follow(arg0);
	side[this->id] = "server";
	began[this->id] = trace_time;
}

/* It is used. Another thread may close the descriptor while the call waits. */

syscall::read:entry, syscall::readv:entry, syscall::splice:entry
{
	self->source = connection_at(arg0);
}

syscall::recvfrom:entry, syscall::recvmsg:entry
/!(args->flags & (MSG_PEEK | MSG_ERRQUEUE))/
{
	self->source = connection_at(arg0);
}

syscall::write:entry, syscall::writev:entry, syscall::sendto:entry, syscall::sendmsg:entry,
syscall::sendfile*:entry
{
	self->sink = connection_at(arg0);
}

syscall::splice:entry
{
	self->sink = connection_at(args->fd_out);
}

syscall::sendmmsg:entry, syscall::recvmmsg:entry
/connection_at(arg0) != 0/
{
	doubt("the bytes of sendmmsg and recvmmsg are not counted");
}

syscall::read:return, syscall::readv:return, syscall::recvfrom:return, syscall::recvmsg:return,
syscall::write:return, syscall::writev:return, syscall::sendto:return, syscall::sendmsg:return,
syscall::sendfile*:return, syscall::splice:return
/self->source != 0 || self->sink != 0/
{
	if (user[self->source] != NULL) {
		received[self->source] += errno == 0 ? arg0 : 0;
		note_error(self->source, errno);
		note_user(self->source);
	}
	if (user[self->sink] != NULL) {
		sent[self->sink] += errno == 0 ? arg0 : 0;
		note_error(self->sink, errno);
		note_user(self->sink);
	}
	self->source = self->sink = 0;
}

/* This is how a program learns that a connect which did not wait has failed. */

inline int has_options = recorded("snapshot:::socket") || !recorded("snapshot:::file");

syscall::getsockopt:entry
/has_options/
{
	self->option = 0;
	if (args->level == SOL_SOCKET && args->optname == SO_ERROR) {
		self->option = arg3;
	}
}

syscall::getsockopt:return
/has_options && errno == 0 && self->option != 0 && user[fds[args->fd].fi_id] != NULL/
{
	note_error(fds[args->fd].fi_id, *(int *)copyin(self->option, sizeof (int)));
}

/* It ends. */

syscall::close:entry, syscall::dup[23]:entry
{
	this->fd = probefunc == "close" ? arg0 : arg1;
	self->closing = user[fds[this->fd].fi_id] != NULL ? connection_at(this->fd) : 0;
}

syscall::close:return, syscall::dup[23]:return
{
	if (user[self->closing] != NULL && !file_is_open(self->closing)) {
		finish(self->closing, "closed", trace_time);
	}
	self->closing = 0;
}

syscall::close_range:return, proc:::exec-success, proc:::exit
/open_count > 0/
{
	for (this->id : @open) {
		if (user[this->id] != NULL && !file_is_open(this->id)) {
			finish(this->id, "closed", trace_time);
		}
	}
}

END
{
	for (this->id : @open) {
		if (user[this->id] != NULL) {
			finish(this->id, "open", trace_time);
		}
	}
}
