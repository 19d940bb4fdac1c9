/*
 * page_faults: which processes take page faults, and in which code.
 *
 * Prints each process's faults, the major ones that waited for a disk, the different pages of 4 KiB
 * that they touched, and the time that they took. Many more faults than pages mean memory that is
 * given back and taken again. The user stacks with the most faults follow.
 *
 * The time includes waits for the disk, and needs the beginning and the end of every fault. If perf
 * only sampled the faults, their numbers are estimates.
 *
 * For flame graphs: top=0 frames=100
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

function void print_process(int process, string name)
{
	row("faults", "PID", as_key(process), "NAME", name, "FAULTS", aggval(@faults[process, name]),
	    "MAJOR", has_major ? aggval(@major[process, name]) : NULL,
	    "PAGES", has_addresses && !is_sampled ? aggval(@pages[process, name]) : NULL,
	    "TIME", has_ends && !is_sampled ? as_duration(aggval(@time[process, name])) : NULL);
}

END
{
	this->rows = 0;
	for (this->pid, this->name : @faults) {
		if (++this->rows <= top) {
			print_process(this->pid, this->name);
		}
	}
	print_rows_left_out(this->rows, top);
	if (this->rows == 0) {
		printf("No page fault was taken.\n");
	}
	if (is_sampled) {
		printf("Faults were sampled: the counts are estimates, and pages and time are unknown.\n");
	}
	if (!has_major || !has_addresses || !has_ends || !has_stacks) {
		printf("Not recorded:%s%s%s%s\n", has_major ? "" : " major faults.",
		    has_addresses ? "" : " addresses.", has_ends ? "" : " the ends of faults.",
		    has_stacks ? "" : " user stacks.");
	}
}

END
/has_stacks && $frames > 0 && agglen(@stacks) > 0/
{
	printf("\nBy stack\n");
	trunc(@stacks, top);
	for (this->name, this->stack : @stacks) {
		row("fault_stacks", "NAME", this->name, "FAULTS", aggval(@stacks[this->name, this->stack]),
		    "STACK", this->stack);
	}
}
