/*
 * profile: which functions the samples fall in, flat or with their callers.
 *
 * The domain says when a sample is taken:
 *
 *   time       `rate` times a second, or at a recording's own rate
 *   switch     at each context switch, for a system that idles because its threads wait
 *   interrupt  as for time, but only samples in interrupt handlers keep their function
 *   faults     at each page fault
 *   cycles, cache-misses, branch-misses, or any other event of cpc
 *
 * mode=flat lists the functions for each CPU and then for all. mode=stack gives each function's
 * share with and without what it calls, its callers and its callees. With an interval, there is
 * also a snapshot of each, with the change since the one before.
 *
 * Example: dtq -s profile -c ./app mode=stack cutoff=2.5
 */

#pragma D option quiet
#pragma D option aggsortrev
#pragma D parameter mode "flat" "flat, or stack for callers and callees"
#pragma D parameter domain "time" "time, switch, interrupt, faults, or a counter such as cycles"
#pragma D parameter cutoff "1" "Functions below this percentage are left out; it may have decimals"
#pragma D parameter interval 0s "The time between snapshots; 0s for none"
#pragma D parameter per_cpu 1 "0 leaves out the table for each CPU"
#pragma D parameter rate 0 "Samples a second; 0 for a recording's own rate, and live for 997"

inline int ALL = -1;
inline int by_time = $domain == "time" || $domain == "interrupt";
inline int by_counter = !by_time && $domain != "switch" && $domain != "faults";
inline int has_interrupts = recorded("intr:::entry") && recorded("intr:::return");

/* A clock's sample is itself taken in the timer's interrupt, which therefore cannot count. */
inline int is_timer = probemod != "soft" && strstr(probefunc, "timer") != NULL;

/* The ways into a handler on x86 and ARM. */
inline int enters_handler[string frames] =
    strstr(frames, "_softirq") != NULL || strstr(frames, "handle_irq") != NULL ||
    strstr(frames, "sysvec_") != NULL || strstr(frames, "timer_interrupt") != NULL ||
    strstr(frames, "common_interrupt") != NULL || strstr(frames, "`do_IRQ") != NULL;

/* Every switch passes through these, so they say nothing of its cause. */
inline int is_scheduler[string frame] = $domain == "switch" &&
    strstr(frame, "vmlinux`") != NULL &&
    (strstr(frame, "schedule") != NULL || strstr(frame, "cond_resched") != NULL);

int64_t cutoff;
inline int is_shown[int64_t part, int64_t whole] = part > 0 && muldiv(part, 1000000, whole) >=
    cutoff;

self int interrupts;

/* What is kept of a sample, in any domain. */
inline int is_in_handler =
    self->interrupts || (recorded("stack") && enters_handler[(string)stack()]);
inline int is_left_out = $domain == "interrupt" && (arg0 == 0 || !is_in_handler);
inline string its_function =
    is_left_out ? (arg0 == 0 ? "[user code]" : "[kernel, outside handlers]") :
    arg0 != 0 ? (string)func(arg0) : (string)ufunc(arg1);
inline int its_cpu = $per_cpu && $mode == "flat" && recorded("cpu") ? cpu : ALL;
inline int its_stacks = recorded("stack") + 2 * recorded("ustack");
inline dt_stack_t its_stack =
    $mode == "stack" && recorded("stack") && !is_left_out ? stack() : (dt_stack_t)"";
inline dt_stack_t its_ustack =
    $mode == "stack" && recorded("ustack") && $domain != "interrupt" ? ustack() : (dt_stack_t)"";
/* A counter that is sampled by frequency has a new period each time. */
inline int64_t its_weight = recorded("args->period") ? args->period : 1;

BEGIN
{
	if ($mode != "flat" && $mode != "stack") {
		refuse("mode must be flat or stack");
	}
	began = since = $interval ? timestamp : 0;
	/* In millionths. */
	cutoff = parse_decimal($cutoff, 4);
}

BEGIN
/cutoff < 0/
{
	printf("The cutoff must be a percentage such as 1 or 0.25, not \"%s\".\n", $cutoff);
	exit(2);
}

intr:::entry
/$domain == "interrupt" && has_interrupts && !is_timer/
{
	self->interrupts++;
}

intr:::return
/$domain == "interrupt" && has_interrupts && !is_timer && self->interrupts/
{
	self->interrupts--;
}

profile:::profile-*
/by_time && $rate == 0/
{
	@weights[its_cpu, its_function, its_stack, its_ustack] = sum(1);
	@samples[its_cpu, its_function] = count();
	@kinds[probename, its_stacks] = count();
}

profile:::profile-$rate
/by_time && $rate != 0/
{
	@weights[its_cpu, its_function, its_stack, its_ustack] = sum(1);
	@samples[its_cpu, its_function] = count();
	@kinds[probename, its_stacks] = count();
}

cpc:::page-faults-*
/$domain == "faults"/
{
	@weights[its_cpu, its_function, its_stack, its_ustack] = sum(its_weight);
	@samples[its_cpu, its_function] = count();
	@kinds[probename, its_stacks] = count();
}

cpc:::$domain-*
/by_counter/
{
	@weights[its_cpu, its_function, its_stack, its_ustack] = sum(its_weight);
	@samples[its_cpu, its_function] = count();
	@kinds[probename, its_stacks] = count();
}

/* The function of a switch is the one that called the scheduler. */
sched:::off-cpu
/$domain == "switch" && tid != 0/
{
	this->function = "";
	if (recorded("stack")) {
		for (this->frame : stack()) {
			if (this->function == "" && !is_scheduler[this->frame]) {
				this->function = func(this->frame);
			}
		}
	}
	if (recorded("ustack")) {
		for (this->frame : ustack(1)) {
			if (this->function == "" || this->function == "[unknown]") {
				this->function = ufunc(this->frame);
			}
		}
	} else {
		require("stack");
	}
	if (this->function == "") {
		this->function = "[unknown]";
	}
	@weights[its_cpu, this->function, its_stack, its_ustack] = sum(1);
	@samples[its_cpu, this->function] = count();
	@kinds[probename, its_stacks] = count();
}

BEGIN
/$domain == "interrupt" && !has_interrupts/
{
	require("stack", "profile:::profile-*");
}

/* A snapshot is the difference between the totals now and those of the one before. */

int64_t total_before[string], last_part[string], last_whole, samples_before;

tick-$interval, END
/$interval && cutoff >= 0/
{
	for (this->cpu, this->function, this->stack, this->ustack : @weights) {
		@totals[this->function] =
		    sum(aggval(@weights[this->cpu, this->function, this->stack, this->ustack]));
	}
	for (this->function : @totals) {
		@parts[this->function] =
		    sum(aggval(@totals[this->function]) - total_before[this->function]);
		total_before[this->function] = aggval(@totals[this->function]);
	}
	this->whole = aggsum(@parts);
	this->all = aggsum(@totals);
	printf("Snapshot %d, from %s to %s: %d samples\n", ++snapshots, format_duration(since - began),
	    format_duration(timestamp - began), aggsum(@samples) - samples_before);
	printf("%8s %8s %8s  %s\n", "SHARE", "CHANGE", "SO FAR", "FUNCTION");
	for (this->function : @parts) {
		this->part = aggval(@parts[this->function]);
		if (is_shown[this->part, this->whole] || is_shown[last_part[this->function], last_whole]) {
			this->change = (this->whole ? muldiv(this->part, 1000000, this->whole) : 0) -
			    (last_whole ? muldiv(last_part[this->function], 1000000, last_whole) : 0);
			printf("%8s %8s %8s  %s\n", format_percent(this->part, this->whole, 2),
			    snapshots == 1 ? "-" :
			    strjoin(this->change > 0 ? "+" : "", format_quotient(this->change, 10000)),
			    format_percent(aggval(@totals[this->function]), this->all, 2), this->function);
		}
		last_part[this->function] = this->part;
	}
	printf("\n");
	last_whole = this->whole;
	samples_before = aggsum(@samples);
	since = timestamp;
	trunc(@totals);
	trunc(@parts);
}

END
/cutoff >= 0/
{
	printf("Domain %s: %d samples", $domain, aggsum(@samples));
	for (this->name, this->stacks : @kinds) {
		printf(" of %s", this->name);
		has_stacks = this->stacks;
	}
	printf("; cutoff %s%%\n", $cutoff);
}

/* The flat profile. */

END
/$mode == "flat" && cutoff >= 0/
{
	for (this->cpu, this->function, this->stack, this->ustack : @weights) {
		this->part = aggval(@weights[this->cpu, this->function, this->stack, this->ustack]);
		this->count = aggval(@samples[this->cpu, this->function]);
		@flat[ALL, this->function] = sum(this->part);
		@flat_samples[ALL, this->function] = sum(this->count);
		if (this->cpu != ALL) {
			@flat[this->cpu, this->function] = sum(this->part);
			@flat_samples[this->cpu, this->function] = sum(this->count);
		}
	}
	for (this->cpu, this->function : @flat) {
		@cpus[this->cpu] = max(this->cpu == ALL ? -1000000 : -this->cpu);
		@cpu_weights[this->cpu] = sum(aggval(@flat[this->cpu, this->function]));
		@cpu_samples[this->cpu] = sum(aggval(@flat_samples[this->cpu, this->function]));
	}
	if ($per_cpu && agglen(@cpus) == 1) {
		printf("The trace does not say which CPU a sample was taken on.\n");
	}
	for (this->table : @cpus) {
		this->whole = aggval(@cpu_weights[this->table]);
		/* The table for all would repeat that of a lone CPU. */
		if (this->table != ALL || agglen(@cpus) != 2) {
			printf("\n%s: %d samples\n%8s %9s  %s\n",
			    this->table == ALL ? "All CPUs" : strjoin("CPU ", lltostr(this->table)),
			    aggval(@cpu_samples[this->table]), "SHARE", "SAMPLES", "FUNCTION");
			this->shown = this->count = 0LL;
			for (this->cpu, this->function : @flat) {
				this->part = aggval(@flat[this->cpu, this->function]);
				if (this->cpu == this->table && is_shown[this->part, this->whole]) {
					printf("%8s %9d  %s\n", format_percent(this->part, this->whole, 2),
					    aggval(@flat_samples[this->cpu, this->function]), this->function);
					this->shown += this->part;
					this->count += aggval(@flat_samples[this->cpu, this->function]);
				}
			}
			printf("%8s %9d  in all\n", format_percent(this->shown, this->whole, 2), this->count);
		}
	}
}

/* The call graph. Under recursion, a sample still counts once for each function and each call. */

enum { USER, KERNEL };
int last_stack[string], last_stack_of_call[string, string];

END
/$mode == "stack"/
{
	@halves[KERNEL] = max(2);
	@halves[USER] = max(1);
	for (this->cpu, this->function, this->stack, this->ustack : @weights) {
		this->part = aggval(@weights[this->cpu, this->function, this->stack, this->ustack]);
		@stacks[this->ustack, this->stack] = sum(this->part);
		@self[this->function] = sum(this->part);
		@total[this->function] = sum(this->part);
		last_stack[this->function] = ++stacks;
		this->callee = this->function;
		this->is_past_first = 0;
		for (this->half : @halves) {
			for (this->frame : this->half == KERNEL ? this->stack : this->ustack) {
				this->caller = (string)func(this->frame);
				/* The innermost frame is the sampled function itself. */
				if (!is_scheduler[this->caller] &&
				    (this->is_past_first++ || this->caller != this->function)) {
					if (last_stack[this->caller] != stacks) {
						@total[this->caller] = sum(this->part);
					}
					if (last_stack_of_call[this->caller, this->callee] != stacks) {
						@calls[this->caller, this->callee] = sum(this->part);
					}
					last_stack[this->caller] = stacks;
					last_stack_of_call[this->caller, this->callee] = stacks;
					this->callee = this->caller;
				}
			}
		}
	}
	/* This prints no text, and gives --format folded all the stacks. */
	printa("", @stacks);
}

END
/$mode == "stack" && cutoff >= 0 && agglen(@total) > 0/
{
	if (has_stacks != 3) {
		printf("Not recorded: %s, so callers are missing.\n",
		    has_stacks == 0 ? "stacks" : has_stacks == 1 ? "user stacks" : "kernel stacks");
	}
	this->whole = aggsum(@self);
	for (this->caller, this->callee : @calls) {
		this->part = aggval(@calls[this->caller, this->callee]);
		if (is_shown[this->part, this->whole]) {
			@shown_calls[this->caller, this->callee] = sum(this->part);
		}
	}
	printf("\n%8s %8s  %s\n", "TOTAL", "SELF", "FUNCTION");
	for (this->function : @total) {
		this->part = aggval(@total[this->function]);
		if (is_shown[this->part, this->whole]) {
			printf("%8s %8s  %s\n", format_percent(this->part, this->whole, 2),
			    format_percent(aggval(@self[this->function]), this->whole, 2), this->function);
			for (this->caller, this->callee : @shown_calls) {
				if (this->callee == this->function) {
					printf("%27s  from %s\n", format_percent(
					    aggval(@calls[this->caller, this->callee]), this->whole, 2), this->caller);
				}
			}
			for (this->caller, this->callee : @shown_calls) {
				if (this->caller == this->function) {
					printf("%27s  calls %s\n", format_percent(
					    aggval(@calls[this->caller, this->callee]), this->whole, 2), this->callee);
				}
			}
		}
	}
}
