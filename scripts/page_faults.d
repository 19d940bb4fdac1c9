/*
 * page_faults: which processes take page faults, and in which code.
 *
 * Prints each process's faults, the major ones that waited for a disk, the different pages of 4 KiB
 * that they touched, and the time that they took. Many more faults than pages mean memory that is
 * given back and taken again. The user stacks with the most faults follow.
 *
 * Example: dtq -s page_faults -c ./app frames=1
 */

#pragma D option quiet
#pragma D option aggsortrev
#pragma D option ustacksize=8k
#pragma D option bufsize=16m
#pragma D parameter top 10 "The most processes and stacks; 0 for all"
#pragma D parameter frames 8 "The frames of each stack; 0 for none, which is much cheaper"

inline int top = row_limit[$top];
inline int has_major = recorded("vminfo:::maj_fault");
inline int has_ends = recorded("vminfo:::as_fault_done");
inline int has_addresses = recorded("args->address", "vminfo:::as_fault");
inline int has_stacks = recorded("ustack", "vminfo:::as_fault");

self uint64_t began;
int is_sampled;

/* arg0 is how many faults the event stands for: 1, unless they were only sampled. */
vminfo:::as_fault
{
	@faults[pid, execname] = sum(arg0);
	is_sampled |= arg0 > 1;
	self->began = has_ends && arg0 == 1 ? timestamp : 0;
	if (has_addresses) {
		@pages[pid, execname] = distinct(args->address >> 12);
	}
	if (has_stacks && $frames > 0) {
		@stacks[execname, ustack($frames > 0 ? $frames : 1)] = sum(arg0);
	}
}

vminfo:::maj_fault
/has_major/
{
	@major[pid, execname] = sum(arg0);
}

vminfo:::as_fault_done
/has_ends && self->began/
{
	@time[pid, execname] = sum(timestamp - self->began);
	self->began = 0;
}

END
{
	printf("%8s  %-16s %10s %8s %10s %9s\n", "PID", "NAME", "FAULTS", "MAJOR", "PAGES", "TIME");
	this->row = 0;
	for (this->pid, this->name : @faults) {
		if (++this->row <= top) {
			printf("%8d  %-16s %10d %8s %10s %9s\n", this->pid, this->name,
			    aggval(@faults[this->pid, this->name]),
			    has_major ? lltostr(aggval(@major[this->pid, this->name])) : "-",
			    has_addresses && !is_sampled ? lltostr(aggval(@pages[this->pid, this->name])) : "-",
			    has_ends && !is_sampled ? format_duration(aggval(@time[this->pid, this->name])) :
			    "-");
		}
	}
	if (this->row > top) {
		printf("... and %d more\n", this->row - top);
	}
	if (is_sampled) {
		printf("Faults were sampled: the counts are estimates, and pages and time are unknown.\n");
	}
	if (!has_major || !has_addresses || !has_ends || !has_stacks) {
		printf("Not recorded:%s%s%s%s\n", has_major ? "" : " major faults.",
		    has_addresses ? "" : " addresses.", has_ends ? "" : " the ends of faults.",
		    has_stacks ? "" : " user stacks.");
	}
	trunc(@stacks, top);
	if (has_stacks) {
		printa("\n%s, faults: %@d%-4k", @stacks);
	}
}
