/*
 * killsnoop: who sends which signal to whom.
 *
 * Prints a line for each call of kill() and its kin. Signal 0 only asks whether the target is
 * there. The result is "-" if the sender ended before the call returned.
 *
 * A trace without system calls will do if it has proc:::signal-send. The signals that the kernel
 * sends, such as SIGCHLD, are then shown too, and those that could not be sent are not.
 *
 * Example: dtq -s killsnoop -c ./app signal=SIGTERM
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D parameter name "" "Only senders of this name"
#pragma D parameter signal "" "Only this signal, such as SIGTERM, term or 15"

uint64_t start;
string wanted;
self string signal;
self string target;

inline string now =
    recorded("timestamp") ? format_quotient(timestamp - start, 1000000000, 6) : "-";
inline int is_chosen[string signal] = is_named[$name] && ($signal == "" || signal == wanted);
inline int has_calls = recorded("syscall::*kill:entry") && recorded("syscall::*kill:return");

BEGIN
{
	if (!has_calls) {
		require("proc:::signal-send");
	}
	wanted = toupper($signal);
	if (wanted == lltostr(strtoll(wanted))) {
		wanted = signal_name(strtoll(wanted));
	} else if (index(wanted, "SIG") != 0) {
		wanted = strjoin("SIG", wanted);
	}
	start = recorded("timestamp") ? timestamp : 0;
	printf("%11s %7s  %-16s %-10s %-16s %s\n", "TIME", "PID", "NAME", "SIGNAL", "TARGET",
	    "RESULT");
}

syscall::kill:entry, syscall::rt_sigqueueinfo:entry
/has_calls/
{
	this->pid = (pid_t)arg0;
	self->target = this->pid > 0 ? lltostr(this->pid) : this->pid == 0 ? "own group" :
	    this->pid == -1 ? "all" : strjoin("group ", lltostr(-this->pid));
	self->signal = signal_name(arg1);
}

syscall::tkill:entry, syscall::pidfd_send_signal:entry
/has_calls/
{
	self->target = strjoin(probefunc == "tkill" ? "thread " : "pidfd ", lltostr((int)arg0));
	self->signal = signal_name(arg1);
}

syscall::tgkill:entry, syscall::rt_tgsigqueueinfo:entry
/has_calls/
{
	self->target = strjoin("thread ", lltostr((int)arg1));
	self->signal = signal_name(arg2);
}

syscall::*kill:return, syscall::rt_*sigqueueinfo:return, syscall::pidfd_send_signal:return
/has_calls/
{
	this->result = errno != 0 ? errno_name(errno) : "ok";
}

syscall::*kill:return, syscall::rt_*sigqueueinfo:return, syscall::pidfd_send_signal:return,
proc:::lwp-exit
/has_calls && self->signal != NULL/
{
	if (is_chosen[self->signal]) {
		printf("%11s %7d  %-16s %-10s %-16s %s\n", now, pid, execname, self->signal, self->target,
		    probeprov == "proc" ? "-" : this->result);
	}
	self->signal = NULL;
	self->target = NULL;
}

proc:::signal-send
/!has_calls && is_chosen[signal_name(args[2])]/
{
	printf("%11s %7d  %-16s %-10s %-16s %s\n", now, pid, execname, signal_name(args[2]),
	    strjoin("thread ", lltostr(args[0]->pr_lwpid)), "ok");
}
