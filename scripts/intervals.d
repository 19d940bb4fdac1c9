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
 * With scope=process, each process has keys of its own. Otherwise the report says if a key is open
 * in two processes at once, since the pairs may then be crossed.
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
string label[int64_t], value[int64_t];

/* The worst of each name are kept in `top` slots. The next that is worse replaces the least. */
int filled[string], least_slot[string];
int64_t worst_began[string, int];
int worst_pid[string, int], worst_first_tid[string, int], worst_last_tid[string, int];
string worst_key[string, int];

int64_t origin, starts, closed, keyed_starts, shared_keys;
this int64_t number;
this string name, key, pair;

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
	this->ends = endswith(probename, "_end");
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

/* Gives the number of the interval that this end closes, or 0. */
function int64_t find_start(string pair, string key)
{
	int64_t number = key != "" ? latest_of_key[pair, owner, key] : 0, own = self->latest[pair];
	if (number == 0 && depth[own] && (key == "" || value[own] == NULL)) {
		return own;
	}
	return number;
}

function void keep_if_worst(int64_t number, string name, int64_t time)
{
	int is_full = filled[name] >= $top;
	int slot = is_full ? least_slot[name] : filled[name]++, other;
	if (is_full && time <= aggval(@worst[name, slot])) {
		return;
	}
	@worst[name, slot] = max(time);
	@slots[slot] = max(0);
	worst_began[name, slot] = began[number];
	worst_pid[name, slot] = first_pid[number];
	worst_first_tid[name, slot] = first_tid[number];
	worst_last_tid[name, slot] = tid;
	worst_key[name, slot] = value[number];
	for (other : @slots) {
		if (aggval(@worst[name, other]) < aggval(@worst[name, slot])) {
			slot = other;
		}
	}
	least_slot[name] = slot;
}

function void measure_interval(int64_t number)
{
	string name = label[number];
	int64_t time = timestamp - origin - began[number];
	@count[name] = count();
	@total[name] = sum(time);
	@least[name] = min(time);
	@median[name] = percentile(time, 50);
	@p90[name] = percentile(time, 90);
	@p99[name] = percentile(time, 99);
	@most[name] = max(time);
	@depth[name] = max(depth[number]);
	@nanoseconds[name] = quantize(time);
	keep_if_worst(number, name, time);
}

/* A start adds 1, and its end takes that off. */
function void count_open(int64_t number, string key, int change)
{
	@open[label[number], began[number], first_pid[number], first_tid[number], key] = sum(change);
	@without_end[label[number]] = sum(change);
}

function void forget_interval(int64_t number, string pair)
{
	string key = value[number] != NULL ? value[number] : "";
	count_open(number, key, -1);
	if (latest_of_key[pair, owner, key] == number) {
		latest_of_key[pair, owner, key] = below_in_key[number];
	}
	if (self->latest[pair] == number) {
		self->latest[pair] = below_in_thread[number];
	}
	below_in_key[number] = below_in_thread[number] = depth[number] = began[number] = 0;
	first_pid[number] = first_tid[number] = 0;
	label[number] = value[number] = NULL;

	/* The keys of closed intervals have sums of 0, and are dropped now and then. */
	if (++closed % 4096 == 0 && agglen(@open) > 2 * (starts - closed)) {
		trunc(@open, starts - closed + 1);
	}
}

function void begin_interval(int64_t number, string name, string pair, string key)
{
	int64_t outer = below_in_thread[number] = self->latest[pair];
	self->latest[pair] = number;
	if (key != "") {
		outer = below_in_key[number] = latest_of_key[pair, owner, key];
		latest_of_key[pair, owner, key] = number;
		value[number] = key;
		keyed_starts++;
		shared_keys += depth[outer] && first_pid[outer] != pid;
	}
	label[number] = name;
	depth[number] = depth[outer] + 1;
	began[number] = timestamp - origin;
	first_pid[number] = pid;
	first_tid[number] = tid;
	count_open(number, key, 1);
}

$provider:$module::$to
/this->ends/
{
	this->key = field_text($key);
	this->number = find_start(this->pair, this->key);
	if (this->number) {
		measure_interval(this->number);
		forget_interval(this->number, this->pair);
	} else {
		@without_start[this->name] = count();
		if (aggval(@without_start[this->name]) <= $top) {
			@stray[this->name, timestamp - origin, pid, tid, this->key] = count();
		}
	}
}

/* It would run twice for a probe that both descriptions match. */
$provider:$module::$from, $provider:$module::*_begin
/this->starts/
{
	this->starts = 0;
	begin_interval(++starts, this->name, this->pair, field_text($key));
}

/* The report. */

function void print_interval(string name)
{
	row("intervals", "COUNT", aggval(@count[name]), "TOTAL", as_duration(aggval(@total[name])),
	    "MEAN", as_duration(aggval(@total[name]) / aggval(@count[name])),
	    "MIN", as_duration(aggval(@least[name])), "P50", as_duration(aggval(@median[name])),
	    "P90", as_duration(aggval(@p90[name])), "P99", as_duration(aggval(@p99[name])),
	    "MAX", as_duration(aggval(@most[name])), "DEPTH", aggval(@depth[name]), "INTERVAL", name);
}

function void print_worst(string name)
{
	string other;
	int slot;
	for (other, slot : @worst) {
		if (other == name) {
			row("worst_intervals", "TIME", as_duration(aggval(@worst[name, slot])),
			    "AT", as_seconds(worst_began[name, slot], 9), "PID", as_key(worst_pid[name, slot]),
			    "TID", as_key(worst_first_tid[name, slot]),
			    "END TID", as_key(worst_last_tid[name, slot]), "KEY", worst_key[name, slot],
			    "INTERVAL", name);
		}
	}
}

function void print_unmatched(string lacks, string name, int64_t probes)
{
	if (probes) {
		row("unmatched", "COUNT", probes, "LACKS", lacks, "INTERVAL", name);
	}
}

function void print_probe(string lacks, string name, int64_t at, int process, int thread,
    string key)
{
	row("first_unmatched", "LACKS", lacks, "AT", as_seconds(at, 9), "PID", as_key(process),
	    "TID", as_key(thread), "KEY", key != "" ? key : NULL, "INTERVAL", name);
}

function void print_first_unmatched()
{
	string name, key;
	int64_t at;
	int process, thread;
	for (name, at, process, thread, key : @open) {
		if (aggval(@open[name, at, process, thread, key]) && shown[name]++ < $top) {
			print_probe("end", name, at, process, thread, key);
		}
	}
	for (name, at, process, thread, key : @stray) {
		print_probe("start", name, at, process, thread, key);
	}
}

END
/closed/
{
	for (this->name : @total) {
		print_interval(this->name);
	}
	printf("\nWorst cases:\n");
	for (this->name : @total) {
		print_worst(this->name);
	}
	printf("\nNanoseconds:\n");
	printa("  %s%@d\n", @nanoseconds);
}

/* An option takes effect when its clause ends. */
END
{
	setopt("aggsortrev", "0");
	setopt("aggsortkey");
}

END
/starts > closed || agglen(@without_start)/
{
	printf("Unmatched:\n");
	for (this->name : @without_end) {
		print_unmatched("end", this->name, aggval(@without_end[this->name]));
	}
	for (this->name : @without_start) {
		print_unmatched("start", this->name, aggval(@without_start[this->name]));
	}
	printf("\nThe first of them:\n");
	print_first_unmatched();
}

END
{
	if (starts == 0 && agglen(@without_start) == 0) {
		printf("No probe that starts or ends an interval has fired.\n");
	}
	if ($key != "" && starts && !keyed_starts) {
		printf("\nNo start had `%s`, so all were paired by thread.\n", $key);
	}
	if (shared_keys) {
		printf("\nStarts whose key was open in another process: %d.", shared_keys);
		printf(" If each process has its own keys, add scope=process.\n");
	}
}
