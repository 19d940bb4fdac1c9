/*
 * http_summary: the requests of an access log, by status, by path and over time.
 *
 * Reads any log whose events have a numeric `status` and a `path`, and adds up their `bytes` if
 * they have those. A path counts without its query. An access log's requests that have no status
 * get a row without one.
 *
 * The last table has a row for each step of time that has requests. By default the step is the
 * shortest of 1 or 10 seconds, 1 or 10 minutes, 1 or 6 hours, a day and a week of which 24 cover
 * the log. Steps begin at round times of UTC, and are shown in local time.
 *
 * Example: dtq -s http_summary -r access.log top=20
 */

#pragma D option quiet
#pragma D option aggsortrev
#pragma D parameter top 10 "The most paths to print; 0 for all"
#pragma D parameter step 0 "The seconds in each step of time; 0 to fit the log"

inline int64_t SECOND = 1000000000;
inline int64_t MINUTE = 60;
inline int64_t HOUR = 60 * MINUTE;
inline int64_t DAY = 24 * HOUR;
inline int64_t STEPS = 24;
inline int64_t NO_STATUS = -1;

inline int has_times = recorded("walltimestamp");
inline int has_bytes = recorded("args->bytes", "event:::");

uint64_t start;
/* In seconds. */
int64_t step;

function int64_t fitting_step(int64_t span)
{
	return span <= STEPS ? 1 : span <= STEPS * 10 ? 10 :
	    span <= STEPS * MINUTE ? MINUTE : span <= STEPS * 10 * MINUTE ? 10 * MINUTE :
	    span <= STEPS * HOUR ? HOUR : span <= STEPS * 6 * HOUR ? 6 * HOUR :
	    span <= STEPS * DAY ? DAY : 7 * DAY;
}

/* The step is known only at the end, but a log that has gone on this long needs no seconds. */
function void count_in_time(int64_t status, int64_t bytes)
{
	int64_t time = walltimestamp / SECOND;

	@first = min(time);
	@last = max(time);
	time -= time % ($step > 0 ? $step : timestamp - start <= STEPS * 10 * SECOND ? 1 : MINUTE);
	@moments[time, status / 100] = count();
	@moment_bytes[time, status / 100] = sum(bytes);
}

function void show_path(string path)
{
	row("paths", "REQUESTS", aggval(@paths[path]),
	    "SHARE", as_percent(aggval(@paths[path]), aggsum(@statuses)),
	    "4XX", aggval(@path_failures[path, 4]), "5XX", aggval(@path_failures[path, 5]),
	    has_bytes ? "BYTES" : NULL, as_size(aggval(@path_bytes[path])), "PATH", path);
}

/* The log covers only a part of its first step, and of its last. */
function void show_step(int64_t from)
{
	int64_t begin = from > aggval(@first) ? from : aggval(@first);
	int64_t end = from + step <= aggval(@last) ? from + step : aggval(@last) + 1;

	row("rates", "FROM", strftime("%F %T", from * SECOND), "REQUESTS", aggval(@steps[from]),
	    "PER SECOND", (double)aggval(@steps[from]) / (end - begin),
	    "4XX", aggval(@step_classes[from, 4]), "5XX", aggval(@step_classes[from, 5]),
	    has_bytes ? "BYTES" : NULL, as_size(aggval(@step_bytes[from])));
}

BEGIN
{
	require("args->status", "event:::");
	require("args->path", "event:::");
	start = has_times ? timestamp : 0;
}

event:::
/(present(args->status) || probename == "request") && present(args->path)/
{
	this->status = present(args->status) ? args->status : NO_STATUS;
	this->path = split(args->path, "?", 0);
	this->bytes = has_bytes && present(args->bytes) ? args->bytes : 0;
	@statuses[this->status] = count();
	@status_bytes[this->status] = sum(this->bytes);
	@paths[this->path] = count();
	@path_bytes[this->path] = sum(this->bytes);
	if (this->status >= 400) {
		@path_failures[this->path, this->status / 100] = count();
	}
	if (has_times) {
		count_in_time(this->status, this->bytes);
	}
}

END
/aggsum(@statuses) == 0/
{
	printf("No requests.\n");
}

END
/aggsum(@statuses) > 0/
{
	this->span = aggval(@last) - aggval(@first) + 1;
	step = $step > 0 ? $step : fitting_step(this->span);
	row("requests", "REQUESTS", aggsum(@statuses),
	    has_bytes ? "BYTES" : NULL, as_size(aggsum(@status_bytes)), "PATHS", agglen(@paths),
	    has_times ? "TIME" : NULL, as_duration(this->span * SECOND),
	    has_times ? "PER SECOND" : NULL, (double)aggsum(@statuses) / this->span);
	for (this->status : @statuses) {
		row("statuses", "STATUS", this->status != NO_STATUS ? as_key(this->status) : NULL,
		    "REQUESTS", aggval(@statuses[this->status]),
		    "SHARE", as_percent(aggval(@statuses[this->status]), aggsum(@statuses)),
		    has_bytes ? "BYTES" : NULL, as_size(aggval(@status_bytes[this->status])));
	}
	this->rank = 0;
	for (this->path : @paths) {
		if (++this->rank <= row_limit[$top]) {
			show_path(this->path);
		}
	}
	print_rows_left_out(agglen(@paths), $top);
	setopt("aggsortkey");
	setopt("aggsortrev", "false");
}

END
{
	for (this->time, this->class : @moments) {
		this->from = this->time - this->time % step;
		this->requests = aggval(@moments[this->time, this->class]);
		@steps[this->from] = sum(this->requests);
		@step_classes[this->from, this->class] = sum(this->requests);
		@step_bytes[this->from] = sum(aggval(@moment_bytes[this->time, this->class]));
	}
	if (agglen(@steps) > 0 && agglen(@paths) > row_limit[$top]) {
		printf("\n");
	}
	for (this->from : @steps) {
		show_step(this->from);
	}
	trunc(@first);
	trunc(@last);
	trunc(@moments);
	trunc(@moment_bytes);
	trunc(@steps);
	trunc(@step_classes);
	trunc(@step_bytes);
}
