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
 * also a snapshot of each, with the change since the one before. Where samples weigh unequally, as
 * a counter's or a heap profile's do, the shares are of their weights.
 *
 * In mode=stack, TOTAL is the share of samples that have the function anywhere on their stack, and
 * SELF the share that are in it. A row with a LINK gives the share that passes through one call,
 * "from" a caller or to what it "calls". Recursion counts once. In a snapshot, CHANGE is in
 * percentage points. A clock cannot interrupt a hard handler, so only samples of cycles show those.
 *
 * For flame graphs: mode=stack cutoff=100
 * For dtq diff: cutoff=0 per_cpu=0
 *
 * Example: dtq -s profile -c ./app mode=stack cutoff=2.5
 */

#pragma D option quiet
#pragma D option aggsortrev
#pragma D parameter mode "flat" "flat, or stack for callers and callees"
#pragma D parameter domain "time" "time, switch, interrupt, faults, or a counter such as cycles"
#pragma D parameter cutoff 1.0 "Functions below this percentage are left out"
#pragma D parameter interval 0s "The time between snapshots; 0s for none"
#pragma D parameter per_cpu 1 "0 leaves out the table for each CPU"
#pragma D parameter rate 0 "Samples a second; 0 for a recording's own rate, and live for 997"

inline int ALL = -1;
inline int by_time = $domain == "time" || $domain == "interrupt";
inline int by_counter = !by_time && $domain != "switch" && $domain != "faults";
inline int has_interrupts = recorded("intr:::entry") && recorded("intr:::return");
/* The samples of a profile such as pprof's weigh nanoseconds, bytes or the like. */
inline int has_weights = by_time && recorded("args->unit", "profile:::profile-*");
inline int by_cpu = $per_cpu && $mode == "flat" && !has_weights;

/* A clock's sample is itself taken in the timer's interrupt, which therefore cannot count. */
inline int is_timer = probemod != "soft" && strstr(probefunc, "timer") != NULL;

/* The ways into a handler on x86 and ARM. */
inline int enters_handler[string frames] =
    matches(frames, "_softirq|handle_irq|sysvec_|timer_interrupt|common_interrupt|`do_IRQ");

/* Every switch passes through these, so they say nothing of its cause. */
inline int is_scheduler[string frame] =
    $domain == "switch" && matches(frame, "vmlinux`.*(schedule|cond_resched)");

inline double percent[int64_t part, int64_t whole] = whole ? 100.0 * part / whole : 0;
/* In a profile of the difference between two others, a weight can be negative. */
inline int is_shown[int64_t part, int64_t whole] = part && abs(percent[part, whole]) >= $cutoff;

self int interrupts;

/* What is kept of a sample, in any domain. */
inline int is_in_handler =
    self->interrupts || (recorded("stack") && enters_handler[(string)stack()]);
inline int is_left_out = $domain == "interrupt" && (arg0 == 0 || !is_in_handler);
inline string its_function =
    is_left_out ? (arg0 == 0 ? "[user code]" : "[kernel, outside handlers]") :
    arg0 != 0 ? (string)func(arg0) : (string)ufunc(arg1);
inline int its_cpu = by_cpu && recorded("cpu") ? cpu : ALL;
inline dt_stack_t its_stack =
    $mode == "stack" && recorded("stack") && !is_left_out ? stack() : (dt_stack_t)"";
inline dt_stack_t its_ustack =
    $mode == "stack" && recorded("ustack") && $domain != "interrupt" ? ustack() : (dt_stack_t)"";
/* A counter that is sampled by frequency has a new period each time. */
inline int64_t its_period = recorded("args->period") ? args->period : 1;
inline int64_t its_weight = has_weights ? args->weight : 1;

function void take_sample(string name, int64_t weight)
{
	@weights[its_cpu, name, its_stack, its_ustack] = sum(weight);
	@samples[its_cpu, name] = count();
	@kinds[probename, recorded("stack") + 2 * recorded("ustack")] = count();
	if (has_weights) {
		@units[args->unit] = sum(weight);
	}
}

/* The function of a switch is the one that called the scheduler. */
function string switcher()
{
	string name;
	if (recorded("stack")) {
		for (this->frame : stack()) {
			if (name == "" && !is_scheduler[this->frame]) {
				name = func(this->frame);
			}
		}
	}
	if (recorded("ustack")) {
		for (this->frame : ustack(1)) {
			if (name == "" || name == "[unknown]") {
				name = ufunc(this->frame);
			}
		}
	} else {
		require("stack");
	}
	return name != "" ? name : "[unknown]";
}

BEGIN
{
	if ($mode != "flat" && $mode != "stack") {
		refuse("mode must be flat or stack");
	}
	if ($cutoff < 0) {
		refuse("cutoff must be a percentage, such as 1 or 0.25");
	}
	if ($domain == "interrupt" && !has_interrupts) {
		require("stack", "profile:::profile-*");
	}
	began = since = $interval ? timestamp : 0;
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

profile:::profile-*      /by_time && $rate == 0/       { take_sample(its_function, its_weight); }
profile:::profile-$rate  /by_time && $rate != 0/       { take_sample(its_function, its_weight); }
cpc:::page-faults-*      /$domain == "faults"/         { take_sample(its_function, its_period); }
cpc:::$domain-*          /by_counter/                  { take_sample(its_function, its_period); }
sched:::off-cpu          /$domain == "switch" && tid/  { take_sample(switcher(), 1); }

/* A snapshot is the difference between the totals now and those of the one before. */

int64_t snapshots, total_before[string], last_part[string], last_whole, samples_before;

function void add_up_snapshot()
{
	int processor;
	string name;
	dt_stack_t kernel, user;
	for (processor, name, kernel, user : @weights) {
		@totals[name] = sum(aggval(@weights[processor, name, kernel, user]));
	}
	for (name : @totals) {
		@parts[name] = sum(aggval(@totals[name]) - total_before[name]);
		total_before[name] = aggval(@totals[name]);
	}
}

function void print_snapshot()
{
	int64_t whole = aggsum(@parts), all = aggsum(@totals);
	string name;
	for (name : @parts) {
		int64_t part = aggval(@parts[name]), last = last_part[name];
		double change = percent[part, whole] - percent[last, last_whole];
		if (is_shown[part, whole] || is_shown[last, last_whole]) {
			row("profile_snapshots", "AT", as_seconds(timestamp - began, 3),
			    "SHARE", as_percent(part, whole, 2),
			    "CHANGE", snapshots > 1 ? as_decimal(change, 2) : NULL,
			    "SO FAR", as_percent(aggval(@totals[name]), all, 2), "FUNCTION", name);
		}
		last_part[name] = part;
	}
	last_whole = whole;
}

tick-$interval, END
/$interval/
{
	printf("Snapshot %d, from %s to %s: %d samples\n", ++snapshots, format_duration(since - began),
	    format_duration(timestamp - began), aggsum(@samples) - samples_before);
	add_up_snapshot();
	print_snapshot();
	printf("\n");
	samples_before = aggsum(@samples);
	since = timestamp;
	trunc(@totals);
	trunc(@parts);
}

END
{
	printf("Domain %s: %d samples", $domain, aggsum(@samples));
	for (this->name, this->stacks : @kinds) {
		printf(" of %s", this->name);
		has_stacks = this->stacks;
	}
	for (this->unit : @units) {
		if (this->unit != "samples") {
			printf(", which weigh %d %s", aggval(@units[this->unit]), this->unit);
		}
	}
	printf("; cutoff %g%%\n", $cutoff);
}

/* The flat profile. */

function void add_to_flat(int processor, string name, int64_t weight, int64_t samples)
{
	@flat[processor, name] = sum(weight);
	@flat_samples[processor, name] = sum(samples);
	@cpu_weights[processor] = sum(weight);
	@cpu_samples[processor] = sum(samples);
	/* A loop takes the greatest value first, and so the lowest CPU. */
	@cpus[processor] = max(processor == ALL ? -1000000 : -processor);
}

function void add_up_flat()
{
	int processor;
	string name;
	dt_stack_t kernel, user;
	for (processor, name, kernel, user : @weights) {
		int64_t weight = aggval(@weights[processor, name, kernel, user]);
		add_to_flat(ALL, name, weight, aggval(@samples[processor, name]));
		if (processor != ALL) {
			add_to_flat(processor, name, weight, aggval(@samples[processor, name]));
		}
	}
}

function void print_function(string table, int processor, string name, int64_t weight,
    int64_t samples)
{
	row(table, table == "profile_cpus" ? "CPU" : NULL, as_key(processor),
	    "SHARE", as_percent(weight, aggval(@cpu_weights[processor]), 2),
	    has_weights ? "WEIGHT" : NULL, weight, "SAMPLES", samples, "FUNCTION", name);
}

function void print_functions(string table, int processor)
{
	int64_t whole = aggval(@cpu_weights[processor]), other_weight, other_samples;
	int owner;
	string name;
	for (owner, name : @flat) {
		if (owner == processor) {
			int64_t weight = aggval(@flat[owner, name]);
			int64_t samples = aggval(@flat_samples[owner, name]);
			if (is_shown[weight, whole]) {
				print_function(table, processor, name, weight, samples);
			} else {
				other_weight += weight;
				other_samples += samples;
			}
		}
	}
	if (other_samples) {
		print_function(table, processor, "[below the cutoff]", other_weight, other_samples);
	}
}

END
/$mode == "flat"/
{
	add_up_flat();
	if (by_cpu && agglen(@cpus) == 1) {
		printf("The trace does not say which CPU a sample was taken on.\n");
	}
	for (this->cpu : @cpus) {
		this->samples = aggval(@cpu_samples[this->cpu]);
		if (this->cpu == ALL) {
			printf("\nAll CPUs: %d samples\n", this->samples);
			print_functions("profile", ALL);
		} else if (by_cpu && agglen(@cpus) > 2) {
			printf("\nCPU %d: %d samples\n", this->cpu, this->samples);
			print_functions("profile_cpus", this->cpu);
		} else {
			printf("Every sample was taken on CPU %d.\n", this->cpu);
		}
	}
}

/* The call graph. Under recursion, a sample still counts once for each function and each call. */

enum { USER, KERNEL };
int stacks, last_stack[string], last_stack_of_call[string, string];

function void add_call(string from, string to, int64_t weight)
{
	if (last_stack[from] != stacks) {
		@total[from] = sum(weight);
	}
	if (last_stack_of_call[from, to] != stacks) {
		@calls[from, to] = sum(weight);
	}
	last_stack[from] = last_stack_of_call[from, to] = stacks;
}

function void add_stack(string name, dt_stack_t kernel, dt_stack_t user, int64_t weight)
{
	/* The name gives a flame graph its unit, and even an empty stack puts it before the tables. */
	if (!has_stacks) {
		@functions[name, user] = sum(weight);
	} else if (has_weights && aggval(@units["nanoseconds"])) {
		@stacks_ns[user, kernel] = sum(weight);
	} else if (has_weights && aggval(@units["bytes"])) {
		@stacks_bytes[user, kernel] = sum(weight);
	} else {
		@stacks[user, kernel] = sum(weight);
	}
	@self[name] = sum(weight);
	@total[name] = sum(weight);
	last_stack[name] = ++stacks;

	string callee = name;
	int half, frames;
	for (half : @halves) {
		for (this->frame : half == KERNEL ? kernel : user) {
			string from = func(this->frame);
			/* The innermost frame is the sampled function itself. */
			if (!is_scheduler[from] && (frames++ > 0 || from != name)) {
				add_call(from, callee, weight);
				callee = from;
			}
		}
	}
}

function void add_up_graph()
{
	int processor;
	string name;
	dt_stack_t kernel, user;
	for (processor, name, kernel, user : @weights) {
		add_stack(name, kernel, user, aggval(@weights[processor, name, kernel, user]));
	}
}

/* Rows go by their function's rank: first its own, then its callers' and then its callees'. */
int64_t rank_of[string], links;

function void add_link(string name, string link, string other)
{
	if (rank_of[name]) {
		int64_t group = 2 * rank_of[name] + (link == "calls");
		@links[name, link, other] = max(-((group << 32) + ++links));
	}
}

function void add_links(int64_t whole)
{
	int64_t rank;
	string from, to;
	for (from : @total) {
		rank_of[from] = is_shown[aggval(@total[from]), whole] ? ++rank : 0;
		add_link(from, "", "");
	}
	for (from, to : @calls) {
		if (is_shown[aggval(@calls[from, to]), whole]) {
			add_link(to, "from", from);
			add_link(from, "calls", to);
		}
	}
}

/* A function's own row has no link. */
function void print_link(string name, string link, string other, int64_t weight, int64_t whole)
{
	row("call_graph", "TOTAL", as_percent(weight, whole, 2),
	    "SELF", link == "" ? as_percent(aggval(@self[name]), whole, 2) : NULL, "FUNCTION", name,
	    "LINK", link, "OTHER", other);
}

function void print_links(int64_t whole)
{
	string name, link, other;
	for (name, link, other : @links) {
		print_link(name, link, other, link == "" ? aggval(@total[name]) :
		    link == "from" ? aggval(@calls[other, name]) : aggval(@calls[name, other]), whole);
	}
}

END
/$mode == "stack"/
{
	/* A stack is walked from the inside. */
	@halves[KERNEL] = max(2);
	@halves[USER] = max(1);
	add_up_graph();
	if (stacks > 0 && has_stacks != 3 && !has_weights) {
		printf("Not recorded: %s, so callers are missing.\n",
		    has_stacks == 0 ? "stacks" : has_stacks == 1 ? "user stacks" : "kernel stacks");
	}
	printf("\n");
	add_links(aggsum(@self));
	print_links(aggsum(@self));
}

/* This prints no text, and gives a flame graph the stacks that mode=stack has found. */
END
{
	printa("", @functions);
	printa("", @stacks);
	printa("", @stacks_ns);
	printa("", @stacks_bytes);
}
