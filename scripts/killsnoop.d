/*
 * killsnoop: who sends which signal to whom.
 *
 * Prints a row for each call of kill() and its kin. TARGET says whether ID is that of a process, a
 * thread, a group or a pidfd. Signal 0 only asks whether the target is there. The result is "-" if
 * the sender ended before the call returned.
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
self string signal, target;
self int id;

inline int has_calls = recorded("syscall::*kill:entry") && recorded("syscall::*kill:return");

function void show(string signal, string target, int id, string result)
{
	if (is_named[$name] && ($signal == "" || signal == wanted)) {
		row("signals_sent", "TIME", seconds_since(start), "PID", as_key(pid), "NAME", execname,
		    "SIGNAL", signal, "TARGET", target,
		    "ID", target == "own group" || target == "all" ? NULL : as_key(id), "RESULT", result);
	}
}

BEGIN
{
	if (!has_calls) {
		require("proc:::signal-send");
	}
	wanted = toupper($signal);
	if (wanted == lltostr(strtoll(wanted))) {
		wanted = signal_name(strtoll(wanted));
	} else if (!startswith(wanted, "SIG")) {
		wanted = strjoin("SIG", wanted);
	}
	start = trace_time;
}

syscall::kill:entry, syscall::rt_sigqueueinfo:entry
/has_calls/
{
	this->id = (pid_t)arg0;
	self->target = this->id > 0 ? "process" : this->id == 0 ? "own group" :
	    this->id == -1 ? "all" : "group";
	self->id = abs(this->id);
	self->signal = signal_name(args->sig);
}

syscall::tkill:entry, syscall::tgkill:entry, syscall::rt_tgsigqueueinfo:entry
/has_calls/
{
	self->target = "thread";
	self->id = args->tid;
	self->signal = signal_name(args->sig);
}

syscall::pidfd_send_signal:entry
/has_calls/
{
	self->target = "pidfd";
	self->id = args->pidfd;
	self->signal = signal_name(args->sig);
}

syscall::*kill:return, syscall::rt_*sigqueueinfo:return, syscall::pidfd_send_signal:return
/has_calls && self->signal != NULL/
{
	show(self->signal, self->target, self->id, result_name(errno));
	self->signal = NULL;
}

proc:::lwp-exit
/has_calls && self->signal != NULL/
{
	show(self->signal, self->target, self->id, NULL);
}

proc:::signal-send
/!has_calls/
{
	show(signal_name(args[2]), "thread", args[0]->pr_lwpid, "ok");
}
