/*
 * lock_report: which locks are fought over, by whom, and at what cost.
 *
 * For each lock and each caller it prints the attempts, the miss probability, and how long the
 * lock was held, blocked on and spun on. A miss is an attempt that finds the lock taken. The
 * collision cross-section is such a time as a share of all the time of the CPUs that were seen.
 * A busy lock has a PROBLEM if over 5% of its attempts miss, or if its cross-section is over 20%
 * divided by the number of CPUs.
 *
 * A program's locks need -c, or a recording of that. The kernel's need root, and tell only of
 * waits, so they have no attempts and no hold times. Tracing makes each hold a little longer.
 *
 * Attempts include tries and timeouts. A hold runs from a thread's outermost acquisition to its
 * outermost release, and the holds of readers add up. The cross-section passes 100% if more threads
 * wait than there are CPUs. WHILE HOLDING names the other locks that a blocked thread held. After
 * Ctrl-C in a deadlock, the unfinished holds and waits are its two sides. Locks that are made one
 * after another at the same address count as one.
 *
 * Example: dtq -s lock_report -c ./app top=3
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter top 10 "How many locks to show, and how many callers of each; 0 for all"
#pragma D parameter busy 100 "A lock with fewer attempts than this is never flagged"
#pragma D parameter frames 6 "How much of the stack to show for the kernel's locks"

inline int top = row_limit[$top];
inline int has_user_locks = recorded("plockstat:::mutex-acquire");
inline int has_kernel_locks = recorded("lockstat:::");
inline int has_cpu_time = recorded("vtimestamp", "plockstat:::mutex-acquire");
inline int64_t cpu_time = recorded("vtimestamp") ? vtimestamp : 0;
inline int this_cpu = recorded("cpu") ? cpu : 0;

/* For the probes that begin a hold or a wait. */
inline string lock_type = startswith(probename, "rw") ? (arg1 ? "write" : "read") :
    startswith(probefunc, "pthread_spin") ? "spin" : "mutex";

/* Each user lock gets a number. */
int locks, number[int, uint64_t, string], pid_of[int];
string name_of[int], process_of[int];

/* What a thread holds: by number, and as a list of names with a comma before and after each. */
self int depth[int];
self int64_t held_since[int], held_since_on_cpu[int];
self string holder[int], held_as[int], held;

/* What it is waiting for. */
self int has_missed;
self int64_t waiting_since, waiting_since_on_cpu;
self string waiting_as;

int64_t origin, elapsed, cpus, stray_releases;

/* The lock of this event, the others that the thread holds, and the hold or wait that it ends. */
this int lock;
this string others, state, caller, type;
this int64_t elapsed, on_cpu;

function void note_end(string state, string user, string type, int64_t since, int64_t since_on_cpu)
{
	this->state = state;
	this->caller = user;
	this->type = type;
	this->elapsed = timestamp - since;
	this->on_cpu = cpu_time - since_on_cpu;
}

function void begin_hold(int lock)
{
	self->held_since[lock] = timestamp;
	self->held_since_on_cpu[lock] = cpu_time;
	self->holder[lock] = args->caller;
	self->held_as[lock] = lock_type;
	self->held = strjoin(self->held != NULL ? self->held : ", ", strjoin(args->name, ", "));
	@unfinished[lock, "held", args->caller, ""] = sum(1);
}

function void end_hold(int lock)
{
	note_end("held", self->holder[lock], self->held_as[lock], self->held_since[lock],
	    self->held_since_on_cpu[lock]);
	@unfinished[lock, "held", this->caller, ""] = sum(-1);
	self->held_since[lock] = self->held_since_on_cpu[lock] = 0;
	self->holder[lock] = self->held_as[lock] = NULL;

	int at = index(self->held, strjoin(", ", strjoin(args->name, ", ")));
	if (at >= 0) {
		self->held =
		    strjoin(substr(self->held, 0, at), substr(self->held, at + 2 + strlen(args->name)));
	}
}

BEGIN
{
	if (has_user_locks || !has_kernel_locks) {
		require("plockstat:::mutex-acquire");
		require("plockstat:::mutex-release");
		require("plockstat:::mutex-blocked");
	}
	origin = timestamp;
	/* The values set the order of a loop. */
	@states[1, "held"] = max(3);
	@states[2, "blocked"] = max(2);
	@states[3, "spun"] = max(1);
}

plockstat:::mutex-*, plockstat:::rw-*
/has_user_locks/
{
	this->lock = number[pid, arg0, args->name];
	if (this->lock == 0) {
		this->lock = number[pid, arg0, args->name] = ++locks;
		name_of[locks] = args->name;
		pid_of[locks] = pid;
		process_of[locks] = execname;
	}
	this->others = self->held != NULL ? substr(self->held, 2, -2) : "";
	@cpus[this_cpu] = count();
}

/* An attempt counts at its first probe. Whether a wait on a condition misses cannot be seen. */
plockstat:::*-acquire, plockstat:::*-busy, plockstat:::mutex-spin, plockstat:::mutex-block,
plockstat:::rw-block
/has_user_locks && !self->has_missed && !matches(probefunc, "co?nd_")/
{
	this->is_miss = !endswith(probename, "acquire");
	@attempts[this->lock] = count();
	@misses[this->lock] = sum(this->is_miss);
	@failed_tries[this->lock] = sum(endswith(probename, "busy"));
	@caller_attempts[this->lock, args->caller, lock_type] = count();
	@caller_misses[this->lock, args->caller, lock_type] = sum(this->is_miss);
	/* These rank by the time waited, and where there is none, by use. */
	@locks[this->lock] = sum(1);
	@callers[this->lock, args->caller, lock_type] = sum(1);
}

plockstat:::mutex-spin, plockstat:::mutex-block, plockstat:::rw-block
/has_user_locks/
{
	self->has_missed = 1;
	self->waiting_since = timestamp;
	self->waiting_since_on_cpu = cpu_time;
	self->waiting_as = lock_type;
	@unfinished[this->lock, "waited for", args->caller, this->others] = sum(1);
}

plockstat:::mutex-spun, plockstat:::mutex-blocked, plockstat:::rw-blocked
/has_user_locks && self->waiting_as != NULL/
{
	note_end(probename == "mutex-spun" ? "spun" : "blocked", args->caller, self->waiting_as,
	    self->waiting_since, self->waiting_since_on_cpu);
	self->waiting_as = NULL;
	self->has_missed = this->state == "spun" || (probename == "rw-blocked" ? arg2 : arg1);
	@unfinished[this->lock, "waited for", args->caller, this->others] = sum(-1);
	if (this->state == "blocked" && this->others != "") {
		@blocks_holding[this->lock, this->others] = count();
		@blocked_holding[this->lock, this->others] = sum(this->elapsed);
	}
}

/* A hold lasts from a thread's outermost acquisition to its outermost release. */
plockstat:::*-acquire
/has_user_locks/
{
	self->has_missed = 0;
	if (self->depth[this->lock]++ == 0) {
		begin_hold(this->lock);
	}
}

plockstat:::*-release
/has_user_locks/
{
	if (self->depth[this->lock] == 0) {
		stray_releases++;
	} else if (--self->depth[this->lock] == 0) {
		end_hold(this->lock);
	}
}

/* A hold or a wait has ended. */
plockstat:::*-release, plockstat:::mutex-spun, plockstat:::mutex-blocked, plockstat:::rw-blocked
/has_user_locks && this->state != ""/
{
	@count[this->lock, this->state] = count();
	@elapsed[this->lock, this->state] = sum(this->elapsed);
	@longest[this->lock, this->state] = max(this->elapsed);
	@on_cpu[this->lock, this->state] = sum(this->on_cpu);
	@caller_elapsed[this->lock, this->caller, this->type, this->state] = sum(this->elapsed);
	@cpu_rows[this_cpu, this->type] = count();
	@cpu_elapsed[this_cpu, this->type, this->state] = sum(this->elapsed);
	@cpu_on_cpu[this_cpu, this->type, this->state] = sum(this->on_cpu);
	this->waited = this->state != "held" ? this->elapsed : 0;
	@locks[this->lock] = sum(this->waited);
	@callers[this->lock, this->caller, this->type] = sum(this->waited);
}

lockstat:::*-block, lockstat:::*-spin
/has_kernel_locks/
{
	this->state = endswith(probename, "spin") ? "spun" : "blocked";
	this->type = probename == "spin-spin" ? "kernel spinlock" :
	    probename == "semaphore-block" ? "kernel semaphore" :
	    startswith(probename, "rw") ? "kernel rwlock" : "kernel mutex";
	@kernel_locks[arg0, this->type] = sum(arg1);
	@kernel_count[arg0, this->state] = count();
	@kernel_elapsed[arg0, this->state] = sum(arg1);
	@kernel_longest[arg0, this->state] = max(arg1);
	if (recorded("stack")) {
		@stack_count[arg0, this->state, stack($frames)] = count();
		@stack_elapsed[arg0, this->state, stack($frames)] = sum(arg1);
	}
	@cpus[this_cpu] = count();
	@cpu_rows[this_cpu, this->type] = count();
	@cpu_elapsed[this_cpu, this->type, this->state] = sum(arg1);
}

/* The report. */

int shown_locks, shown_kernel_locks, is_shown[int], is_shown_in_kernel[uint64_t, string];
int has_frequent_misses, has_wide_lock;

inline double cross_section[int64_t time] = as_percent(time, elapsed * cpus);

function string find_problem(int64_t uses, int64_t misses, int64_t time)
{
	int often_misses = uses >= $busy && misses * 20 > uses;
	int is_wide = uses >= $busy && time * 5 > elapsed;
	has_frequent_misses |= often_misses;
	has_wide_lock |= is_wide;
	if (often_misses) {
		return is_wide ? "misses, cross-section" : "misses";
	}
	return is_wide ? "cross-section" : NULL;
}

function void explain_problems()
{
	if (has_frequent_misses) {
		printf("PROBLEM: the miss probability is over 5%%.\n");
	}
	if (has_wide_lock) {
		printf("PROBLEM: the cross-section is over %s.\n", format_percent(1, 5 * cpus));
	}
	has_frequent_misses = has_wide_lock = 0;
}

function void print_summary()
{
	elapsed = timestamp - origin;
	cpus = agglen(@cpus);
	trunc(@cpus);
	row("lock_summary", "ELAPSED", as_duration(elapsed), "CPUS", cpus,
	    "USER LOCKS", has_user_locks ? agglen(@locks) : NULL,
	    "KERNEL LOCKS WAITED FOR", has_kernel_locks ? agglen(@kernel_locks) : NULL);
	if (!has_user_locks || !has_kernel_locks) {
		printf("Not traced: %s locks.\n", has_user_locks ? "kernel" : "user");
	}
	if (stray_releases) {
		printf("Releases of a lock that the thread was not seen to take: %d.\n", stray_releases);
	}
}

inline int64_t cpu_elapsed[int processor, string type, string state] =
    as_duration(aggval(@cpu_elapsed[processor, type, state]));
inline int64_t cpu_on_cpu[int processor, string type, string state] =
    has_cpu_time && !startswith(type, "kernel") ?
    as_duration(aggval(@cpu_on_cpu[processor, type, state])) : NULL;

/* A hold or a wait counts for the CPU on which it ended. */
function void print_cpus()
{
	printf("\nBy CPU and type\n");
	int processor;
	string type;
	for (processor, type : @cpu_rows) {
		row("lock_cpus", "CPU", as_key(processor), "TYPE", type,
		    "HELD", startswith(type, "kernel") ? NULL : cpu_elapsed[processor, type, "held"],
		    "HELD ON CPU", cpu_on_cpu[processor, type, "held"],
		    "BLOCKED", cpu_elapsed[processor, type, "blocked"],
		    "BLOCKED ON CPU", cpu_on_cpu[processor, type, "blocked"],
		    "SPUN", cpu_elapsed[processor, type, "spun"],
		    "SPUN ON CPU", cpu_on_cpu[processor, type, "spun"]);
	}
}

/* A lock that has a problem is shown whatever its rank. */
function void print_lock(int lock)
{
	int64_t attempts = aggval(@attempts[lock]), misses = aggval(@misses[lock]);
	int64_t time = aggval(@elapsed[lock, "held"]) + aggval(@elapsed[lock, "blocked"]) +
	    aggval(@elapsed[lock, "spun"]);
	string problem = find_problem(attempts, misses, time);
	if (shown_locks < top || problem != NULL) {
		is_shown[lock] = ++shown_locks;
		row("locks", "ATTEMPTS", attempts, "MISSES", misses,
		    "FAILED TRIES", aggval(@failed_tries[lock]), "MISSED", as_percent(misses, attempts),
		    "CROSS-SECTION", cross_section[time], "PROBLEM", problem, "PID", as_key(pid_of[lock]),
		    "NAME", process_of[lock], "LOCK", name_of[lock]);
	}
}

function void print_states(int lock)
{
	int order;
	string state;
	for (order, state : @states) {
		int64_t times = aggval(@count[lock, state]), time = aggval(@elapsed[lock, state]);
		if (times) {
			row("lock_states", "COUNT", times, "TOTAL", as_duration(time),
			    "MEAN", as_duration(time / times),
			    "MAX", as_duration(aggval(@longest[lock, state])),
			    "ON CPU", has_cpu_time ? as_duration(aggval(@on_cpu[lock, state])) : NULL,
			    "CROSS-SECTION", cross_section[time], "STATE", state, "PID", as_key(pid_of[lock]),
			    "LOCK", name_of[lock]);
		}
	}
}

function void print_callers(int lock)
{
	int which, rows;
	string user, type;
	for (which, user, type : @callers) {
		if (which == lock && ++rows <= top) {
			int64_t attempts = aggval(@caller_attempts[lock, user, type]);
			int64_t held = aggval(@caller_elapsed[lock, user, type, "held"]);
			int64_t blocked = aggval(@caller_elapsed[lock, user, type, "blocked"]);
			int64_t spun = aggval(@caller_elapsed[lock, user, type, "spun"]);
			row("lock_callers", "ATTEMPTS", attempts,
			    "MISSED", as_percent(aggval(@caller_misses[lock, user, type]), attempts),
			    "HELD", as_duration(held), "BLOCKED", as_duration(blocked),
			    "SPUN", as_duration(spun), "CROSS-SECTION", cross_section[held + blocked + spun],
			    "TYPE", type, "PID", as_key(pid_of[lock]), "LOCK", name_of[lock], "CALLER", user);
		}
	}
	print_rows_left_out(rows, top);
}

function void print_holding(int lock)
{
	int which, rows;
	string others;
	for (which, others : @blocked_holding) {
		if (which == lock && ++rows <= top) {
			row("lock_holding", "BLOCKS", aggval(@blocks_holding[lock, others]),
			    "BLOCKED", as_duration(aggval(@blocked_holding[lock, others])),
			    "PID", as_key(pid_of[lock]), "LOCK", name_of[lock], "WHILE HOLDING", others);
		}
	}
	print_rows_left_out(rows, top);
}

/* An option takes effect when its clause ends. */
END
{
	print_summary();
	setopt("aggsortrev", "0");
	setopt("aggsortkey");
}

END
{
	if (agglen(@cpu_rows)) {
		print_cpus();
	}
	setopt("aggsortkey", "0");
	setopt("aggsortrev");
}

END
/has_user_locks && agglen(@locks)/
{
	printf("\nUser locks, by the time waited\n");
	for (this->lock : @locks) {
		print_lock(this->lock);
	}
	print_rows_left_out(agglen(@locks), shown_locks);
	explain_problems();

	printf("\nTheir holds and waits\n");
	for (this->lock : @locks) {
		if (is_shown[this->lock]) {
			print_states(this->lock);
		}
	}

	printf("\nTheir callers\n");
	for (this->lock : @locks) {
		if (is_shown[this->lock]) {
			print_callers(this->lock);
		}
	}
}

END
/has_user_locks && agglen(@blocked_holding)/
{
	printf("\nTheir waits by threads that held other locks\n");
	for (this->lock : @locks) {
		if (is_shown[this->lock]) {
			print_holding(this->lock);
		}
	}
}

/* Holds would only add to a kernel lock's cross-section, so the threshold is the same. */
function void print_kernel_lock(uint64_t address, string type)
{
	int64_t waits =
	    aggval(@kernel_count[address, "blocked"]) + aggval(@kernel_count[address, "spun"]);
	string problem = find_problem(waits, 0, aggval(@kernel_locks[address, type]));
	if (shown_kernel_locks >= top && problem == NULL) {
		return;
	}
	is_shown_in_kernel[address, type] = ++shown_kernel_locks;
	int order;
	string state;
	for (order, state : @states) {
		int64_t times = aggval(@kernel_count[address, state]);
		int64_t time = aggval(@kernel_elapsed[address, state]);
		if (times) {
			row("kernel_locks", "COUNT", times, "TOTAL", as_duration(time),
			    "MEAN", as_duration(time / times),
			    "MAX", as_duration(aggval(@kernel_longest[address, state])),
			    "CROSS-SECTION", cross_section[time], "STATE", state, "PROBLEM", problem,
			    "TYPE", type, "LOCK", lltostr(address, 16));
		}
	}
}

function void print_kernel_stacks(uint64_t address)
{
	int rows;
	uint64_t which;
	string state;
	dt_stack_t frames;
	for (which, state, frames : @stack_elapsed) {
		if (which == address && ++rows <= top) {
			row("kernel_lock_stacks", "COUNT", aggval(@stack_count[address, state, frames]),
			    "TOTAL", as_duration(aggval(@stack_elapsed[address, state, frames])),
			    "STATE", state, "LOCK", lltostr(address, 16), "STACK", frames);
		}
	}
}

END
/has_kernel_locks && agglen(@kernel_locks)/
{
	printf("\nKernel locks, by the time waited\n");
	for (this->address, this->type : @kernel_locks) {
		print_kernel_lock(this->address, this->type);
	}
	print_rows_left_out(agglen(@kernel_locks), shown_kernel_locks);
	explain_problems();
	if (agglen(@stack_elapsed)) {
		printf("\nTheir stacks\n");
	}
	for (this->address, this->type : @kernel_locks) {
		if (is_shown_in_kernel[this->address, this->type]) {
			print_kernel_stacks(this->address);
		}
	}
}

/* A deadlock shows here. */
END
/has_user_locks && aggsum(@unfinished)/
{
	printf("\nUnfinished at the end, and so not in the times above\n");
	for (this->lock, this->state, this->caller, this->others : @unfinished) {
		this->threads = aggval(@unfinished[this->lock, this->state, this->caller, this->others]);
		if (this->threads) {
			row("unfinished_locks", "THREADS", this->threads, "STATE", this->state,
			    "PID", as_key(pid_of[this->lock]), "LOCK", name_of[this->lock],
			    "CALLER", this->caller, "WHILE HOLDING", this->others != "" ? this->others : NULL);
		}
	}
}
