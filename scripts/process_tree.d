/*
 * process_tree: which process started which, for how long, to what end.
 *
 * At the end, prints each process under its parent, in the order of their starts, with the last
 * program that it ran. One that ran none shows its parent's.
 *
 * END is "exited" with a STATUS, "killed" or "dumped" if a signal ended it, or "ended" if the trace
 * does not tell how. A process that was there before the trace began has no START, and one that was
 * still there when it ended has no END. Either has lived for longer than its TIME.
 *
 * Example: dtq -s process_tree -c 'make -j4'
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortkey

/*
 * A process's place is its parent's with 8 digits added. So sorting the places walks the tree, and
 * a pid that is used again gets a place of its own.
 */
string place[pid_t];
int64_t serial;

/* By place. */
pid_t parent[string];
uint64_t began[string], ended[string];
int has_start[string], has_status[string], status[string];
string command[string], outcome[string];

uint64_t start;

function void add(pid_t process, pid_t creator, uint64_t time, string arguments)
{
	string above = creator > 0 && place[creator] != NULL ? place[creator] : "";
	string at = strjoin(above, substr(lltostr(0x100000000 + ++serial, 16), -8));

	place[process] = at;
	parent[at] = creator;
	began[at] = time;
	command[at] = arguments;
	@processes[at, process] = count();
}

function void show(string at, pid_t process)
{
	int64_t time = (outcome[at] != NULL ? ended[at] : trace_time) - began[at];
	string indent = replace(substr(at, 8), ".{8}", "  ");

	row("processes", "PID", as_key(process), "PPID", parent[at] > 0 ? as_key(parent[at]) : NULL,
	    "START", recorded("timestamp") && has_start[at] ? as_seconds(began[at] - start) : NULL,
	    "TIME", recorded("timestamp") ? as_duration(time) : NULL, "END", outcome[at],
	    "STATUS", has_status[at] ? status[at] : NULL, "COMMAND", strjoin(indent, command[at]));
}

BEGIN
{
	require("proc:::create");
	start = trace_time;
}

/* A process that the trace does not show being made. */
snapshot:::process, proc:::create, proc:::exec-success, proc:::exit, syscall::exit_group:entry
/place[pid] == NULL/
{
	add(pid, recorded("ppid") && present(ppid) ? ppid : 0, start, curpsinfo->pr_psargs);
}

proc:::create
{
	add(args[0]->pr_pid, pid, trace_time, command[place[pid]]);
	has_start[place[args[0]->pr_pid]] = 1;
}

proc:::exec-success
{
	command[place[pid]] = curpsinfo->pr_psargs;
}

syscall::exit_group:entry
{
	status[place[pid]] = args->status & 255;
	has_status[place[pid]] = 1;
}

proc:::exit
{
	this->at = place[pid];
	this->reason = present(args[0]) ? args[0] : 0;
	outcome[this->at] = this->reason == CLD_KILLED ? "killed" :
	    this->reason == CLD_DUMPED ? "dumped" : has_status[this->at] ? "exited" : "ended";
	has_status[this->at] = outcome[this->at] == "exited";
	ended[this->at] = trace_time;
	place[pid] = NULL;
}

END
{
	this->is_any_cut = 0;
	for (this->at, this->pid : @processes) {
		show(this->at, this->pid);
		this->is_any_cut |= !has_start[this->at] || outcome[this->at] == NULL;
	}
	if (recorded("timestamp") && this->is_any_cut) {
		printf("Without a START or an END, TIME is only the part that the trace shows.\n");
	}
}
