/*
 * lock_report: which locks are fought over, by whom, and at what cost.
 *
 * For each lock and each caller it prints the attempts, the miss probability, and how long the
 * lock was held, blocked on and spun on. A miss is an attempt that finds the lock taken. The
 * collision cross-section is such a time as a share of all the time of the CPUs that were seen.
 * A busy lock is flagged if over 5% of its attempts miss, or if its cross-section is over 20%
 * divided by the number of CPUs.
 *
 * A program's locks need -c, or a recording of that. The kernel's need root, and tell only of
 * waits, so they have no attempts and no hold times. Tracing makes each hold a little longer.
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
inline string lock_type = substr(probename, 0, 2) == "rw" ? (arg1 ? "write" : "read") :
    substr(probefunc, 0, 12) == "pthread_spin" ? "spin" : "mutex";

/* Each user lock gets a number. */
int number[int, uint64_t, string];
string title[int];

/* What a thread holds: by number, and as a list of names with a comma before and after each. */
self int depth[int];
self int64_t held_since[int], held_since_on_cpu[int];
self string holder[int], held_as[int], held;

/* What it is waiting for. */
self int has_missed;
self int64_t waiting_since, waiting_since_on_cpu;
self string waiting_as;

int64_t origin, elapsed, cpus, stray_releases;
this int64_t elapsed, on_cpu, total, shown;
this string caller, type, state, others;

BEGIN
{
	if (has_user_locks || !has_kernel_locks) {
		require("plockstat:::mutex-acquire");
		require("plockstat:::mutex-release");
		require("plockstat:::mutex-blocked");
	}
	origin = timestamp;
	/* In this order, whether they are sorted by key or by falling value. */
	@states[1, "held"] = max(3);
	@states[2, "blocked"] = max(2);
	@states[3, "spun"] = max(1);
}

plockstat:::mutex-*, plockstat:::rw-*
{
	this->lock = number[pid, arg0, args->name];
	if (this->lock == 0) {
		this->lock = number[pid, arg0, args->name] = ++locks;
		title[locks] = strjoin(strjoin(args->name, " in "),
		    strjoin(strjoin(execname, ", pid "), lltostr(pid)));
	}
	this->others = self->held != NULL ? substr(self->held, 2, -2) : "";
	@cpus[this_cpu] = count();
}

/* An attempt counts at its first probe. Whether a wait on a condition misses cannot be seen. */
plockstat:::*-acquire, plockstat:::*-busy, plockstat:::mutex-spin, plockstat:::mutex-block,
plockstat:::rw-block
/!self->has_missed && index(probefunc, "cond_") < 0 && index(probefunc, "cnd_") < 0/
{
	this->is_miss = substr(probename, -7) != "acquire";
	@attempts[this->lock] = count();
	@misses[this->lock] = sum(this->is_miss);
	@failed_tries[this->lock] = sum(substr(probename, -4) == "busy");
	@caller_attempts[this->lock, args->caller, lock_type] = count();
	@caller_misses[this->lock, args->caller, lock_type] = sum(this->is_miss);
	/* These rank by the time waited, and where there is none, by use. */
	@locks[this->lock] = sum(1);
	@callers[this->lock, args->caller, lock_type] = sum(1);
}

plockstat:::mutex-spin, plockstat:::mutex-block, plockstat:::rw-block
{
	self->has_missed = 1;
	self->waiting_since = timestamp;
	self->waiting_since_on_cpu = cpu_time;
	self->waiting_as = lock_type;
	@unfinished[this->lock, "waited for", args->caller, this->others] = sum(1);
}

plockstat:::mutex-spun, plockstat:::mutex-blocked, plockstat:::rw-blocked
/self->waiting_as != NULL/
{
	this->state = probename == "mutex-spun" ? "spun" : "blocked";
	this->elapsed = timestamp - self->waiting_since;
	this->on_cpu = cpu_time - self->waiting_since_on_cpu;
	this->caller = args->caller;
	this->type = self->waiting_as;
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
{
	self->has_missed = 0;
	if (self->depth[this->lock]++ == 0) {
		self->held_since[this->lock] = timestamp;
		self->held_since_on_cpu[this->lock] = cpu_time;
		self->holder[this->lock] = args->caller;
		self->held_as[this->lock] = lock_type;
		self->held = strjoin(self->held != NULL ? self->held : ", ", strjoin(args->name, ", "));
		@unfinished[this->lock, "held", args->caller, ""] = sum(1);
	}
}

plockstat:::*-release
{
	if (self->depth[this->lock] == 0) {
		stray_releases++;
	} else if (--self->depth[this->lock] == 0) {
		this->state = "held";
		this->elapsed = timestamp - self->held_since[this->lock];
		this->on_cpu = cpu_time - self->held_since_on_cpu[this->lock];
		this->caller = self->holder[this->lock];
		this->type = self->held_as[this->lock];
		self->held_since[this->lock] = self->held_since_on_cpu[this->lock] = 0;
		self->holder[this->lock] = self->held_as[this->lock] = NULL;
		@unfinished[this->lock, "held", this->caller, ""] = sum(-1);

		this->at = index(self->held, strjoin(", ", strjoin(args->name, ", ")));
		if (this->at >= 0) {
			self->held = strjoin(substr(self->held, 0, this->at),
			    substr(self->held, this->at + 2 + strlen(args->name)));
		}
	}
}

/* A hold or a wait has ended. */
plockstat:::*-release, plockstat:::mutex-spun, plockstat:::mutex-blocked, plockstat:::rw-blocked
/this->state != ""/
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
{
	this->state = substr(probename, -4) == "spin" ? "spun" : "blocked";
	this->type = probename == "spin-spin" ? "kernel spinlock" :
	    probename == "semaphore-block" ? "kernel semaphore" :
	    substr(probename, 0, 2) == "rw" ? "kernel rwlock" : "kernel mutex";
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

END
{
	elapsed = timestamp - origin;
	cpus = agglen(@cpus);
	trunc(@cpus);
	printf("Elapsed: %s. CPUs: %d. User locks: %s. Kernel locks waited for: %s.\n",
	    format_duration(elapsed), cpus, has_user_locks ? lltostr(agglen(@locks)) : "not traced",
	    has_kernel_locks ? lltostr(agglen(@kernel_locks)) : "not traced");
	if (stray_releases) {
		printf("Releases of a lock that the thread was not seen to take: %d.\n", stray_releases);
	}
	setopt("aggsortrev", "0");
	setopt("aggsortkey");
}

/* A hold or a wait counts for the CPU on which it ended. */
END
/agglen(@cpu_rows)/
{
	printf("\n%3s  %-16s %8s %8s %8s %8s %8s %8s\n", "CPU", "TYPE", "HELD", "ON CPU", "BLOCKED",
	    "ON CPU", "SPUN", "ON CPU");
	for (this->cpu, this->type : @cpu_rows) {
		this->is_user = index(this->type, "kernel") < 0;
		printf("%3d  %-16s", this->cpu, this->type);
		for (this->order, this->state : @states) {
			this->elapsed = aggval(@cpu_elapsed[this->cpu, this->type, this->state]);
			this->on_cpu = aggval(@cpu_on_cpu[this->cpu, this->type, this->state]);
			printf(" %8s %8s",
			    this->is_user || this->state != "held" ? format_duration(this->elapsed) : "-",
			    this->is_user && has_cpu_time ? format_duration(this->on_cpu) : "-");
		}
		printf("\n");
	}
}

END
{
	setopt("aggsortkey", "0");
	setopt("aggsortrev");
}

/* A lock that is flagged is shown whatever its rank. */
END
{
	for (this->lock : @locks) {
		this->attempts = aggval(@attempts[this->lock]);
		this->misses = aggval(@misses[this->lock]);
		this->elapsed = aggval(@elapsed[this->lock, "held"]) +
		    aggval(@elapsed[this->lock, "blocked"]) + aggval(@elapsed[this->lock, "spun"]);
		this->often_misses = this->attempts >= $busy && this->misses * 20 > this->attempts;
		this->is_wide = this->attempts >= $busy && this->elapsed * 5 > elapsed;
		if (this->shown < top || this->often_misses || this->is_wide) {
			this->shown++;
			printf("\n%s\n", title[this->lock]);
			printf("  Attempts: %d. Misses: %d (failed tries: %d).", this->attempts, this->misses,
			    aggval(@failed_tries[this->lock]));
			printf(" Miss probability: %s. Cross-section: %s.\n",
			    format_percent(this->misses, this->attempts),
			    format_percent(this->elapsed, elapsed * cpus));
			if (this->often_misses) {
				printf("  PROBLEM: the miss probability is over 5%%.\n");
			}
			if (this->is_wide) {
				printf("  PROBLEM: the cross-section is over %s.\n", format_percent(1, 5 * cpus));
			}

			printf("  %9s %8s %8s %8s %8s %13s  %s\n", "COUNT", "TOTAL", "MEAN", "MAX", "ON CPU",
			    "CROSS-SECTION", "STATE");
			for (this->order, this->state : @states) {
				this->count = aggval(@count[this->lock, this->state]);
				this->elapsed = aggval(@elapsed[this->lock, this->state]);
				this->on_cpu = aggval(@on_cpu[this->lock, this->state]);
				if (this->count) {
					printf("  %9d %8s %8s %8s %8s %13s  %s\n", this->count,
					    format_duration(this->elapsed),
					    format_duration(this->elapsed / this->count),
					    format_duration(aggval(@longest[this->lock, this->state])),
					    has_cpu_time ? format_duration(this->on_cpu) : "-",
					    format_percent(this->elapsed, elapsed * cpus), this->state);
				}
			}

			printf("  %9s %8s %8s %8s %8s %13s  %-5s %s\n", "ATTEMPTS", "MISSED", "HELD",
			    "BLOCKED", "SPUN", "CROSS-SECTION", "TYPE", "CALLER");
			this->rows = 0;
			for (this->which, this->caller, this->type : @callers) {
				if (this->which == this->lock && this->rows++ < top) {
					this->attempts = aggval(@caller_attempts[this->lock, this->caller, this->type]);
					this->misses = aggval(@caller_misses[this->lock, this->caller, this->type]);
					printf("  %9d %8s", this->attempts,
					    format_percent(this->misses, this->attempts));
					this->total = 0;
					for (this->order, this->state : @states) {
						this->elapsed = aggval(@caller_elapsed[this->lock, this->caller,
						    this->type, this->state]);
						this->total += this->elapsed;
						printf(" %8s", format_duration(this->elapsed));
					}
					printf(" %13s  %-5s %s\n", format_percent(this->total, elapsed * cpus),
					    this->type, this->caller);
				}
			}
			if (this->rows > top) {
				printf("  Callers not shown: %d.\n", this->rows - top);
			}

			this->rows = 0;
			for (this->which, this->others : @blocked_holding) {
				if (this->which == this->lock && this->rows++ < top) {
					if (this->rows == 1) {
						printf("  %9s %8s  %s\n", "BLOCKS", "BLOCKED", "WHILE HOLDING");
					}
					printf("  %9d %8s  %s\n", aggval(@blocks_holding[this->lock, this->others]),
					    format_duration(aggval(@blocked_holding[this->lock, this->others])),
					    this->others);
				}
			}
		}
	}
	if (agglen(@locks) > this->shown) {
		printf("\nUser locks not shown: %d.\n", agglen(@locks) - this->shown);
	}
}

/* Holds would only add to a kernel lock's cross-section, so the threshold is the same. */
END
{
	this->shown = 0;
	for (this->address, this->type : @kernel_locks) {
		this->elapsed = aggval(@kernel_locks[this->address, this->type]);
		this->count = aggval(@kernel_count[this->address, "blocked"]) +
		    aggval(@kernel_count[this->address, "spun"]);
		this->is_wide = this->count >= $busy && this->elapsed * 5 > elapsed;
		if (this->shown < top || this->is_wide) {
			this->shown++;
			printf("\n%s at %#x\n", this->type, this->address);
			if (this->is_wide) {
				printf("  PROBLEM: the cross-section is over %s.\n", format_percent(1, 5 * cpus));
			}
			printf("  %9s %8s %8s %8s %13s  %s\n", "COUNT", "TOTAL", "MEAN", "MAX", "CROSS-SECTION",
			    "STATE");
			for (this->order, this->state : @states) {
				this->count = aggval(@kernel_count[this->address, this->state]);
				this->elapsed = aggval(@kernel_elapsed[this->address, this->state]);
				if (this->count) {
					printf("  %9d %8s %8s %8s %13s  %s\n", this->count,
					    format_duration(this->elapsed),
					    format_duration(this->elapsed / this->count),
					    format_duration(aggval(@kernel_longest[this->address, this->state])),
					    format_percent(this->elapsed, elapsed * cpus), this->state);
				}
			}
			this->rows = 0;
			for (this->its_address, this->state, this->stack : @stack_elapsed) {
				if (this->its_address == this->address && this->rows++ < top) {
					this->elapsed = aggval(@stack_elapsed[this->address, this->state, this->stack]);
					printf("  %9d %8s  %s at:%-13k",
					    aggval(@stack_count[this->address, this->state, this->stack]),
					    format_duration(this->elapsed), this->state, this->stack);
				}
			}
		}
	}
	if (agglen(@kernel_locks) > this->shown) {
		printf("\nKernel locks not shown: %d.\n", agglen(@kernel_locks) - this->shown);
	}
}

/* A deadlock shows here. */
END
/aggsum(@unfinished)/
{
	printf("\nUnfinished at the end, and so not in the times above:\n");
	for (this->lock, this->state, this->caller, this->others : @unfinished) {
		if (aggval(@unfinished[this->lock, this->state, this->caller, this->others])) {
			printf("  %s: %s by %d at %s%s%s\n", title[this->lock], this->state,
			    aggval(@unfinished[this->lock, this->state, this->caller, this->others]),
			    this->caller, this->others != "" ? ", holding " : "", this->others);
		}
	}
}
