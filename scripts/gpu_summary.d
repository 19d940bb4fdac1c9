/*
 * gpu_summary: what the GPUs of a PyTorch trace did, and for whom.
 *
 * Reads a trace from torch.profiler. For each device it splits the time from its first work to its
 * last into idle and busy, and tells how much of that went to computing, to copies and to
 * communication. Those can overlap. The HIDDEN share of either is that during which the
 * device was also computing.
 *
 * A kernel or a copy counts for the innermost operator around the call that launched it. Its delay
 * is the time from the end of that call to its start. Short delays and much idle time mean that the
 * GPU is waiting for the CPU; long ones, that work is queued. For several ranks, use --each.
 *
 * Example: dtq -s gpu_summary -r trace.json.gz
 * Example: dtq -s gpu_summary --each ranks/ top=5
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter top 10 "The most rows of kernels and of operators; 0 for all"

inline int top = row_limit[$top];
inline string origin = in_parts ? inputname : "";
inline string NO_LAUNCH = "(launch not in the trace)";

enum work { COMPUTE, COPY, COMMUNICATION };

/* A thread's open operators are a list of serials, since rounded times can keep them from nesting. */
int64_t innermost[int, int];
int64_t outer[int64_t];
int64_t inner[int64_t];
string operator[int64_t];

/* By the correlation id that a launch shares with its work. A graph's launch serves many kernels. */
string launcher[int64_t];
uint64_t launched[int64_t];
int is_graph[int64_t];
/* Where the two clocks disagree, work can come before its launch. */
int64_t early_time[int64_t];
int64_t early_count[int64_t];

/* By device, which is the pid. */
int running[int, int];
uint64_t changed[int];
int has_worked[int];

BEGIN
{
	require("span:::");
}

span:cpu_op::entry, span:Operator::entry
{
	this->own = args[0]->serial;
	operator[this->own] = probefunc;
	outer[this->own] = innermost[pid, tid];
	inner[innermost[pid, tid]] = this->own;
	innermost[pid, tid] = this->own;
}

span:cpu_op::return, span:Operator::return
{
	this->own = args[0]->serial;
	inner[outer[this->own]] = inner[this->own];
	if (inner[this->own] != 0)
		outer[inner[this->own]] = outer[this->own];
	else
		innermost[pid, tid] = outer[this->own];
	outer[this->own] = inner[this->own] = 0;
	operator[this->own] = NULL;
}

function void charge(string name, int64_t count, int64_t time)
{
	@operator_time[name] = sum(time);
	@operator_count[name] = sum(count);
}

function void launch(int64_t id)
{
	string name = innermost[pid, tid] != 0 ? operator[innermost[pid, tid]] : "(no operator)";

	if (early_count[id] > 0) {
		charge(name, early_count[id], early_time[id]);
		charge(NO_LAUNCH, -early_count[id], -early_time[id]);
	}
	is_graph[id] = glob(probefunc, "*Graph*");
	if (early_count[id] == 0 || is_graph[id]) {
		launcher[id] = name;
		launched[id] = timestamp + args[0]->duration;
	}
	early_count[id] = early_time[id] = 0;
}

span:*_runtime::entry, span:cuda_driver::entry, span:Runtime::entry
/present(args->correlation) && present(args[0]->duration) &&
    matches(probefunc, "Launch|Memcpy|Memset|Enqueue|^runFunction")/
{
	launch(args->correlation);
}

function void find_launch(int64_t id, int64_t time)
{
	if (launcher[id] == NULL) {
		charge(NO_LAUNCH, 1, time);
		early_count[id]++;
		early_time[id] += time;
		return;
	}
	int64_t delay = timestamp > launched[id] ? timestamp - launched[id] : 0;

	charge(launcher[id], 1, time);
	@launches[origin, pid] = count();
	@mean_delay[origin, pid] = avg(delay);
	@median_delay[origin, pid] = percentile(delay, 50);
	@long_delay[origin, pid] = percentile(delay, 99);
	@longest_delay[origin, pid] = max(delay);
	if (!is_graph[id]) {
		launcher[id] = NULL;
		launched[id] = 0;
	}
}

function int kind_of_work()
{
	if (matches(probemod, "[Mm]em(cpy|set)$") || startswith(probefunc, "dma"))
		return COPY;
	return matches(probefunc, "^[nrh]ccl|nccl(Dev)?Kernel") ? COMMUNICATION : COMPUTE;
}

/* Accounts for the time since the device last began or ended any work. */
function void pass_time()
{
	int64_t time = has_worked[pid] ? timestamp - changed[pid] : 0;
	int computes = running[pid, COMPUTE] > 0;
	int copies = running[pid, COPY] > 0;
	int communicates = running[pid, COMMUNICATION] > 0;

	@time[origin, pid] = sum(time);
	@busy[origin, pid] = sum(computes || copies || communicates ? time : 0);
	@compute[origin, pid] = sum(computes * time);
	@copy[origin, pid] = sum(copies * time);
	@hidden_copy[origin, pid] = sum(copies * computes * time);
	@communication[origin, pid] = sum(communicates * time);
	@hidden_communication[origin, pid] = sum(communicates * computes * time);
	changed[pid] = timestamp;
	has_worked[pid] = 1;
}

/* These fire at both ends of the work. */
span:[Kk]ernel::, span:gpu_mem*::, span:Mem[cs]*::, span:mtia_ccp_events::
/present(args[0]->duration)/
{
	pass_time();
	running[pid, kind_of_work()] += probename == "entry" ? 1 : -1;
	if (probename == "entry") {
		@kernel_time[probefunc] = sum(args[0]->duration);
		@kernel_count[probefunc] = count();
		@kernel_longest[probefunc] = max(args[0]->duration);
		find_launch(present(args->correlation) ? args->correlation : -1, args[0]->duration);
	}
}

function void print_device(string file, int device)
{
	int64_t time = aggval(@time[file, device]);
	int64_t busy = aggval(@busy[file, device]);
	int64_t copy = aggval(@copy[file, device]);
	int64_t communication = aggval(@communication[file, device]);

	row("devices", "DEVICE", as_key(device), "TIME", as_duration(time),
	    "IDLE", as_duration(time - busy), "BUSY", as_duration(busy),
	    "BUSY SHARE", as_percent(busy, time),
	    "COMPUTE", as_duration(aggval(@compute[file, device])),
	    "COPY", as_duration(copy),
	    "COPY HIDDEN", as_percent(aggval(@hidden_copy[file, device]), copy),
	    "COMM", as_duration(communication),
	    "COMM HIDDEN", as_percent(aggval(@hidden_communication[file, device]), communication),
	    in_parts ? "TRACE" : NULL, file);
}

function void print_delays(string file, int device)
{
	row("launch_delays", "DEVICE", as_key(device), "LAUNCHES", aggval(@launches[file, device]),
	    "MEAN DELAY", as_duration(aggval(@mean_delay[file, device])),
	    "MEDIAN", as_duration(aggval(@median_delay[file, device])),
	    "99%", as_duration(aggval(@long_delay[file, device])),
	    "MAX", as_duration(aggval(@longest_delay[file, device])),
	    in_parts ? "TRACE" : NULL, file);
}

function void print_kernel(string name)
{
	int64_t time = aggval(@kernel_time[name]);

	row("kernels", "COUNT", aggval(@kernel_count[name]), "TOTAL", as_duration(time),
	    "SHARE", as_percent(time, aggsum(@kernel_time)),
	    "MEAN", as_duration(time / aggval(@kernel_count[name])),
	    "MAX", as_duration(aggval(@kernel_longest[name])), "KERNEL OR COPY", name);
}

function void print_operator(string name)
{
	int64_t time = aggval(@operator_time[name]);

	row("operators", "COUNT", aggval(@operator_count[name]), "TOTAL", as_duration(time),
	    "SHARE", as_percent(time, aggsum(@operator_time)), "LAUNCHED BY", name);
}

function void tell_of_rest(int64_t rows)
{
	if (rows > top)
		printf("Rows left out: %d. Use top=0 for all.\n\n", rows - top);
}

END
/agglen(@time) == 0/
{
	printf("No GPU work is in this trace. Record it with ProfilerActivity.CUDA.\n");
}

END
{
	for (this->file, this->device : @time) {
		print_device(this->file, this->device);
	}
	for (this->file, this->device : @launches) {
		print_delays(this->file, this->device);
	}

	this->rows = 0;
	for (this->name : @kernel_time) {
		if (++this->rows <= top)
			print_kernel(this->name);
	}
	tell_of_rest(this->rows);

	this->rows = 0;
	for (this->name : @operator_time) {
		if (aggval(@operator_count[this->name]) > 0 && ++this->rows <= top)
			print_operator(this->name);
	}
	tell_of_rest(this->rows);
}
