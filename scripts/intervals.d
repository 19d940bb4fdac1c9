/*
 * intervals: the time from each x_start or x_begin to its x_end.
 *
 * Pairs the probes of any provider by their names: a program's own, or the events of a log or a
 * recording. For each name it prints the count, the percentiles, the worst cases and a histogram,
 * and then the probes that found no partner. AT is the time since the trace began.
 *
 * An end closes the latest open interval of its name in its own thread, so intervals may nest, and
 * DEPTH tells how deeply. With `key`, it closes the one with the same value of that argument, in
 * any thread. A probe that lacks the argument is still paired by thread.
 *
 * `from` and `to` pair two probes of other names, as in `provider=mpi from=entry to=return`. Live,
 * the kernel's tracepoints and USDT probes take part only if `provider` names them.
 *
 * Example: dtq -s intervals -c ./server key=request_id
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter key "" "Pair across threads by this argument: a name, or arg0 to arg9"
#pragma D parameter scope "trace" "Where a key is unique: in the whole trace, or in each process"
#pragma D parameter provider "*" "Only this provider's probes, such as app or event"
#pragma D parameter module "*" "Only this module's, such as the first word of DTQ_PROBE"
#pragma D parameter from "*_start" "Another probe to start an interval; *_begin then does not"
#pragma D parameter to "*_end" "Another probe to end it"
#pragma D parameter top 5 "How many worst and unmatched cases to show for each name"

inline int has_chosen_pair = $from != "*_start";
inline int owner = $scope == "process" ? pid : 0;

/* By the probe's id. */
string name_of[int];

/* Each open interval has a number. They form a stack for each key, and one for each thread. */
int64_t latest_of_key[string, int, string];
self int64_t latest[string];
int64_t below_in_key[int64_t], below_in_thread[int64_t];
int64_t depth[int64_t], began[int64_t];
int first_pid[int64_t], first_tid[int64_t];
string name[int64_t], value[int64_t];

/* The worst of each name are kept in `top` slots. The next that is worse replaces the least. */
int filled[string], least_slot[string];
int64_t worst_began[string, int];
int worst_pid[string, int], worst_first_tid[string, int], worst_last_tid[string, int];
string worst_value[string, int];

int64_t origin, starts, closed, keyed_starts, shared_keys;
this int64_t number, outer, elapsed;
this string name, value, pair;

BEGIN
{
	require("timestamp");
	if (has_chosen_pair != ($to != "*_end")) {
		refuse("from= and to= go together");
	}
	if (has_chosen_pair && is_live() && $provider == "*") {
		refuse("live, from= and to= also need provider=");
	}
	if ($scope != "trace" && $scope != "process") {
		refuse("scope= must be trace or process");
	}
	if ($top < 1) {
		refuse("top= must be 1 or more");
	}
	origin = timestamp;
}

/* Naming `app` also switches on the probes of programs and libraries that are loaded later. */
app:$module::*_start, app:$module::*_begin, app:$module::*_end
/$provider == "*"/
{
	this->number = 0;
}

$provider:$module::*_start, $provider:$module::*_begin, $provider:$module::*_end
/!has_chosen_pair/
{
	if (name_of[id] == NULL) {
		name_of[id] = strjoin(probemod != "" ? strjoin(probemod, ":") : "",
		    substr(probename, 0, rindex(probename, "_")));
	}
	this->name = this->pair = name_of[id];
	this->ends = substr(probename, -4) == "_end";
	this->starts = !this->ends;
}

/* A chosen pair makes one stack, since its two probes may be in different functions. */
$provider:$module::$from
/has_chosen_pair/
{
	this->starts = 1;
	this->name = probefunc != "" ? probefunc : probename;
}

$provider:$module::$to
/has_chosen_pair/
{
	this->ends = 1;
	this->name = probefunc != "" ? probefunc : probename;
}

/* An end finds its start. */
$provider:$module::$to
/this->ends/
{
	this->value = field_text($key);
	this->number = this->value != "" ? latest_of_key[this->pair, owner, this->value] : 0;
	if (this->number == 0 && depth[self->latest[this->pair]] &&
	    (this->value == "" || value[self->latest[this->pair]] == NULL)) {
		this->number = self->latest[this->pair];
	}
	if (this->number == 0) {
		@without_start[this->name] = count();
		if (aggval(@without_start[this->name]) <= $top) {
			@stray[this->name, timestamp - origin, pid, tid, this->value] = count();
		}
	}
}

/* It is counted, and forgotten. */
$provider:$module::$to
/this->number/
{
	this->name = name[this->number];
	this->value = value[this->number] != NULL ? value[this->number] : "";
	this->elapsed = timestamp - origin - began[this->number];
	@count[this->name] = count();
	@total[this->name] = sum(this->elapsed);
	@least[this->name] = min(this->elapsed);
	@median[this->name] = percentile(this->elapsed, 50);
	@p90[this->name] = percentile(this->elapsed, 90);
	@p99[this->name] = percentile(this->elapsed, 99);
	@most[this->name] = max(this->elapsed);
	@depth[this->name] = max(depth[this->number]);
	@nanoseconds[this->name] = quantize(this->elapsed);

	this->slot = filled[this->name] < $top ? filled[this->name] : least_slot[this->name];
	if (filled[this->name] < $top || this->elapsed > aggval(@worst[this->name, this->slot])) {
		filled[this->name] += filled[this->name] < $top;
		@worst[this->name, this->slot] = max(this->elapsed);
		@slots[this->slot] = max(0);
		worst_began[this->name, this->slot] = began[this->number];
		worst_pid[this->name, this->slot] = first_pid[this->number];
		worst_first_tid[this->name, this->slot] = first_tid[this->number];
		worst_last_tid[this->name, this->slot] = tid;
		worst_value[this->name, this->slot] = this->value != "" ? this->value : "-";
		for (this->other : @slots) {
			if (aggval(@worst[this->name, this->other]) < aggval(@worst[this->name, this->slot])) {
				this->slot = this->other;
			}
		}
		least_slot[this->name] = this->slot;
	}

	@open[this->name, began[this->number], first_pid[this->number], first_tid[this->number],
	    this->value] = sum(-1);
	@without_end[this->name] = sum(-1);
	if (latest_of_key[this->pair, owner, this->value] == this->number) {
		latest_of_key[this->pair, owner, this->value] = below_in_key[this->number];
	}
	if (self->latest[this->pair] == this->number) {
		self->latest[this->pair] = below_in_thread[this->number];
	}
	below_in_key[this->number] = below_in_thread[this->number] = 0;
	depth[this->number] = began[this->number] = 0;
	first_pid[this->number] = first_tid[this->number] = 0;
	name[this->number] = value[this->number] = NULL;

	/* The keys of closed intervals have sums of 0, and are dropped now and then. */
	if (++closed % 4096 == 0 && agglen(@open) > 2 * (starts - closed)) {
		trunc(@open, starts - closed + 1);
	}
}

/* It would run twice for a probe that both descriptions match. */
$provider:$module::$from, $provider:$module::*_begin
/this->starts/
{
	this->starts = 0;
	this->value = field_text($key);
	starts++;
	this->outer = below_in_thread[starts] = self->latest[this->pair];
	self->latest[this->pair] = starts;
	if (this->value != "") {
		this->outer = below_in_key[starts] = latest_of_key[this->pair, owner, this->value];
		latest_of_key[this->pair, owner, this->value] = starts;
		value[starts] = this->value;
		keyed_starts++;
		shared_keys += depth[this->outer] && first_pid[this->outer] != pid;
	}
	name[starts] = this->name;
	depth[starts] = depth[this->outer] + 1;
	began[starts] = timestamp - origin;
	first_pid[starts] = pid;
	first_tid[starts] = tid;
	@open[this->name, began[starts], pid, tid, this->value] = sum(1);
	@without_end[this->name] = sum(1);
}

END
/starts == 0 && agglen(@without_start) == 0/
{
	printf("No probe that starts or ends an interval has fired.\n");
}

END
/closed/
{
	printf("%9s %8s %8s %8s %8s %8s %8s %8s %5s  %s\n", "COUNT", "TOTAL", "MEAN", "MIN", "P50",
	    "P90", "P99", "MAX", "DEPTH", "INTERVAL");
	for (this->name : @total) {
		printf("%9d %8s %8s %8s %8s %8s %8s %8s %5d  %s\n", aggval(@count[this->name]),
		    format_duration(aggval(@total[this->name])),
		    format_duration(aggval(@total[this->name]) / aggval(@count[this->name])),
		    format_duration(aggval(@least[this->name])),
		    format_duration(aggval(@median[this->name])),
		    format_duration(aggval(@p90[this->name])),
		    format_duration(aggval(@p99[this->name])),
		    format_duration(aggval(@most[this->name])), aggval(@depth[this->name]), this->name);
	}

	printf("\nWorst cases:\n%9s %16s %8s %8s %8s  %-12s %s\n", "TIME", "AT", "PID", "TID",
	    "END TID", "KEY", "INTERVAL");
	for (this->name : @total) {
		for (this->pair, this->slot : @worst) {
			if (this->pair == this->name) {
				this->at = worst_began[this->name, this->slot];
				printf("%9s %5d.%09ds %8d %8d %8d  %-12s %s\n",
				    format_duration(aggval(@worst[this->name, this->slot])),
				    this->at / 1000000000, this->at % 1000000000,
				    worst_pid[this->name, this->slot],
				    worst_first_tid[this->name, this->slot],
				    worst_last_tid[this->name, this->slot],
				    worst_value[this->name, this->slot], this->name);
			}
		}
	}
	printf("\nNanoseconds:\n");
	printa("  %s%@d\n", @nanoseconds);
}

END
{
	setopt("aggsortrev", "0");
	setopt("aggsortkey");
}

END
/starts > closed || agglen(@without_start)/
{
	printf("Unmatched:\n%9s  %-8s %s\n", "COUNT", "LACKS", "INTERVAL");
	for (this->name : @without_end) {
		if (aggval(@without_end[this->name])) {
			printf("%9d  %-8s %s\n", aggval(@without_end[this->name]), "end", this->name);
		}
	}
	for (this->name : @without_start) {
		printf("%9d  %-8s %s\n", aggval(@without_start[this->name]), "start", this->name);
	}

	printf("\nThe first of them:\n%9s %16s %8s %8s  %-12s %s\n", "LACKS", "AT", "PID", "TID", "KEY",
	    "INTERVAL");
	for (this->name, this->at, this->pid, this->tid, this->value : @open) {
		if (aggval(@open[this->name, this->at, this->pid, this->tid, this->value]) &&
		    shown[this->name]++ < $top) {
			printf("%9s %5d.%09ds %8d %8d  %-12s %s\n", "end", this->at / 1000000000,
			    this->at % 1000000000, this->pid, this->tid,
			    this->value != "" ? this->value : "-", this->name);
		}
	}
	for (this->name, this->at, this->pid, this->tid, this->value : @stray) {
		printf("%9s %5d.%09ds %8d %8d  %-12s %s\n", "start", this->at / 1000000000,
		    this->at % 1000000000, this->pid, this->tid, this->value != "" ? this->value : "-",
		    this->name);
	}
}

END
/$key != "" && starts && !keyed_starts/
{
	printf("\nNo start had `%s`, so all were paired by thread.\n", $key);
}

END
/shared_keys/
{
	printf("\nStarts whose key was open in another process: %d.", shared_keys);
	printf(" If each process has its own keys, add scope=process.\n");
}
