/*
 * process_tree: which process started which, for how long, to what end.
 *
 * At the end, prints each process under its parent, in the order of their starts, with the last
 * program that it ran. One that ran none shows its parent's.
 *
 * END is the status that it exited with, "killed" or "dumped" if a signal ended it, or "ended" if
 * the trace does not tell how. A ">" marks the time of a process that was there before the trace
 * began, or still there when it ended.
 *
 * Example: dtq -s process_tree -c 'make -j4'
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortkey

/*
 * A process's place is its parent's with a number of fixed width added. So sorting the places walks
 * the tree, and a pid that is used again gets a place of its own.
 */
inline int width = 8;
int64_t serial;
string place[pid_t];

/* By place. */
uint64_t began[string];
uint64_t ended[string];
int is_whole[string];
string indent[string];
string command[string];
string status[string];
string outcome[string];

uint64_t start;

inline uint64_t now = recorded("timestamp") ? timestamp : 0;
inline string next_number = substr(lltostr(0x100000000 + ++serial, 16), -width);

BEGIN
{
	require("proc:::create");
	start = now;
}

/* A process that the trace does not show being made. */
snapshot:::process, proc:::create, proc:::exec-success, proc:::exit, syscall::exit_group:entry
/place[pid] == NULL/
{
	this->above = recorded("ppid") && present(ppid) ? place[ppid] : NULL;
	this->place = this->above != NULL ? strjoin(this->above, next_number) : next_number;
	place[pid] = this->place;
	began[this->place] = start;
	indent[this->place] = this->above != NULL ? strjoin(indent[this->above], "  ") : "";
	command[this->place] = curpsinfo->pr_psargs;
	@processes[this->place, pid] = count();
}

proc:::create
{
	this->place = strjoin(place[pid], next_number);
	place[args[0]->pr_pid] = this->place;
	began[this->place] = now;
	is_whole[this->place] = 1;
	indent[this->place] = strjoin(indent[place[pid]], "  ");
	command[this->place] = command[place[pid]];
	@processes[this->place, args[0]->pr_pid] = count();
}

proc:::exec-success
{
	command[place[pid]] = curpsinfo->pr_psargs;
}

syscall::exit_group:entry
{
	status[place[pid]] = lltostr(arg0 & 255);
}

proc:::exit
{
	this->reason = present(args[0]) ? args[0] : 0;
	ended[place[pid]] = now;
	outcome[place[pid]] = this->reason == CLD_KILLED ? "killed" :
	    this->reason == CLD_DUMPED ? "dumped" : "ended";
	if (this->reason == CLD_KILLED || this->reason == CLD_DUMPED) {
		status[place[pid]] = NULL;
	}
	place[pid] = NULL;
}

END
{
	printf("%7s %11s %9s %7s  %s\n", "PID", "START", "TIME", "END", "COMMAND");
	for (this->place, this->pid : @processes) {
		this->has_ended = outcome[this->place] != NULL;
		this->time = (this->has_ended ? ended[this->place] : now) - began[this->place];
		printf("%7d %11s %9s %7s  %s%s\n", this->pid,
		    recorded("timestamp") && is_whole[this->place] ?
		    format_quotient(began[this->place] - start, 1000000000, 6) : "-",
		    !recorded("timestamp") ? "-" :
		    strjoin(this->has_ended && is_whole[this->place] ? "" : ">", format_duration(this->time)),
		    status[this->place] != NULL ? status[this->place] :
		    this->has_ended ? outcome[this->place] : "-",
		    indent[this->place], printable(command[this->place]));
	}
}
