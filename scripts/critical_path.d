/*
 * critical_path: where the time of the slowest requests went.
 *
 * Reads OTLP, Jaeger and Zipkin, where a request is a span without a parent. Its critical path is
 * found by going back from its end, always into the child that ended last of those that were
 * running. So work that ran beside slower work is left out, and the times add up to the request's.
 * A child counts only for as long as it lies within its parent.
 *
 * In Chrome JSON and Perfetto, a request is a thread's outermost slice that fits `request`, and
 * its path is the slices within it. Flows to other threads are not followed.
 *
 * Example: dtq -s critical_path -r traces.json
 * Example: dtq -s critical_path -r traces.json request='GET /orders*' slowest=50
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter request "*" "Only the requests of this name: a name or a glob"
#pragma D parameter slowest 10 "How many of the slowest requests to take; 0 for all"
#pragma D parameter top 20 "The most rows of each table; 0 for all"

inline int has_parents = recorded("args[0]->root", "span:::end");
inline int has_slices = recorded("span:::entry");

/*
 * Each of the slowest requests so far has a seat, from 1. A slower one takes over the seat and all
 * that is kept under it, so memory does not grow with the number of requests.
 */
struct seat {
	int64_t request;
	int64_t begin;
	int64_t duration;
	int64_t spans;
	int thread;
};

struct kept_span {
	int64_t serial;
	int64_t parent;
	int64_t begin;
	int64_t end;
	int depth;
	int kind;
};

/* The time of a request's path in one kind of span. */
struct share {
	int64_t request;
	int64_t time;
};

/* The part of a span that is on the path, and how far back its children have covered that. */
struct stretch {
	int64_t begin;
	int64_t covered;
	int kind;
};

struct seat seats[int];
struct kept_span kept[int, int64_t];
struct share shares[int, int];
struct stretch stretches[int64_t];
string traces[int];
int request_kinds[int], busiest_kinds[int];
int64_t busiest_times[int];
int seat_of[int64_t];
int seats_taken, fastest_seat;
int64_t requests;
uint64_t start;

/* A kind is a number for a service and a name. */
int kinds[string, string];
string services[int], names[int];
int kinds_seen;

/* How many slices of its request are open, and the time within each so far. */
self int depth;
self int64_t inner[int];
self int64_t request;

function int kind_of(string service, string name)
{
	if (!kinds[service, name]) {
		kinds[service, name] = ++kinds_seen;
		services[kinds_seen] = service;
		names[kinds_seen] = name;
	}
	return kinds[service, name];
}

/* Of equally fast requests, the latest gives way first. */
function void find_fastest_seat()
{
	int seat;
	fastest_seat = 1;
	for (seat : @seats) {
		int64_t lead = seats[fastest_seat].duration - seats[seat].duration;
		if (lead > 0 || (lead == 0 && seats[seat].begin > seats[fastest_seat].begin)) {
			fastest_seat = seat;
		}
	}
}

/* A span's duration is known when it begins, so most requests are never kept at all. */
function void offer_seat(string service, string trace_id)
{
	int seat;
	requests++;
	if (seats_taken < row_limit[$slowest]) {
		seat = ++seats_taken;
		@seats[seat] = count();
	} else {
		if (!fastest_seat) {
			find_fastest_seat();
		}
		if (args[0]->duration <= seats[fastest_seat].duration) {
			return;
		}
		seat = fastest_seat;
		seat_of[seats[seat].request] = 0;
	}
	fastest_seat = 0;
	seat_of[args[0]->serial] = seat;
	seats[seat].request = args[0]->serial;
	seats[seat].begin = timestamp - start;
	seats[seat].duration = args[0]->duration;
	seats[seat].spans = 0;
	seats[seat].thread = tid;
	traces[seat] = trace_id;
	request_kinds[seat] = kind_of(service, probefunc);
}

function void add_share(int seat, int kind, int64_t time)
{
	if (shares[seat, kind].request != seats[seat].request) {
		shares[seat, kind].request = seats[seat].request;
		shares[seat, kind].time = 0;
		@shares[seat, kind] = count();
	}
	shares[seat, kind].time += time;
}

BEGIN
{
	require("span:::");
	start = timestamp;
	if (!has_parents && !has_slices) {
		refuse("this trace has neither slices nor spans with parents; try span_summary");
	}
}

span:::begin
/has_parents && !args[0]->parent && present(args[0]->duration) && glob(probefunc, $request)/
{
	offer_seat(probemod, args[0]->trace);
}

span:::end
/has_parents && seat_of[args[0]->root]/
{
	this->seat = seat_of[args[0]->root];
	this->place = ++seats[this->seat].spans;
	@places[this->seat, this->place] = count();
	kept[this->seat, this->place].serial = args[0]->serial;
	kept[this->seat, this->place].parent = args[0]->parent;
	kept[this->seat, this->place].begin = timestamp - args[0]->duration;
	kept[this->seat, this->place].end = timestamp;
	kept[this->seat, this->place].depth = args[0]->depth;
	kept[this->seat, this->place].kind = kind_of(probemod, probefunc);
}

span:::entry
/has_slices && (self->depth > 0 || (present(args[0]->duration) && glob(probefunc, $request)))/
{
	if (self->depth == 0) {
		self->request = args[0]->serial;
		offer_seat("", "");
	}
	self->inner[++self->depth] = 0;
}

span:::return
/has_slices && self->depth > 0/
{
	if (seat_of[self->request]) {
		add_share(seat_of[self->request], kind_of("", probefunc),
		    args[0]->duration - self->inner[self->depth]);
	}
	self->inner[--self->depth] += args[0]->duration;
}

/* The span takes from its parent what is left of that before the children that ended later. */
function void follow(int seat, int64_t place)
{
	int64_t serial = kept[seat, place].serial, parent = kept[seat, place].parent;
	int64_t begin = kept[seat, place].begin, end = kept[seat, place].end;
	if (parent) {
		begin = begin > stretches[parent].begin ? begin : stretches[parent].begin;
		end = end < stretches[parent].covered ? end : stretches[parent].covered;
		if (begin >= end) {
			return;
		}
		stretches[parent].covered = begin;
		add_share(seat, stretches[parent].kind, begin - end);
	}
	stretches[serial].begin = begin;
	stretches[serial].covered = end;
	stretches[serial].kind = kept[seat, place].kind;
	add_share(seat, kept[seat, place].kind, end - begin);
}

/* The loop over @walk goes by its keys, from the greatest: parents first, and then the last to end. */
END
{
	for (this->seat, this->place : @places) {
		if (this->place <= seats[this->seat].spans) {
			@walk[-kept[this->seat, this->place].depth, kept[this->seat, this->place].end,
			    -kept[this->seat, this->place].begin, this->seat, this->place] = count();
		}
	}
	setopt("aggsortkey");
}

END
{
	for (this->height, this->end, this->earliness, this->seat, this->place : @walk) {
		follow(this->seat, this->place);
	}
	setopt("aggsortkey", "false");
}

function void add_up(int seat, int kind)
{
	int64_t time = shares[seat, kind].time;
	if (shares[seat, kind].request == seats[seat].request && time > 0) {
		@path[services[kind], names[kind]] = sum(time);
		@path_requests[services[kind], names[kind]] = count();
		if (time > busiest_times[seat]) {
			busiest_times[seat] = time;
			busiest_kinds[seat] = kind;
		}
	}
}

function string full_name(int kind)
{
	if (kind == 0) {
		return "";
	}
	return services[kind] == "" ? names[kind] : strjoin(strjoin(services[kind], ": "), names[kind]);
}

function void print_path()
{
	int64_t all = aggsum(@path), rows;
	string service, name;
	for (service, name : @path) {
		int64_t time = aggval(@path[service, name]);
		if (++rows <= row_limit[$top]) {
			row("critical_path", "SHARE", as_percent(time, all), "TIME", as_duration(time),
			    "REQUESTS", aggval(@path_requests[service, name]),
			    has_parents ? "SERVICE" : NULL, service, "SPAN", name);
		}
	}
	print_rows_left_out(rows, $top);
}

function void print_requests()
{
	int64_t rows;
	int seat;
	for (seat : @durations) {
		if (++rows <= row_limit[$top]) {
			row("slow_requests", "DURATION", as_duration(seats[seat].duration),
			    "AT", as_seconds(seats[seat].begin),
			    has_parents ? "TRACE" : NULL, traces[seat],
			    has_slices ? "TID" : NULL, as_key(seats[seat].thread),
			    "REQUEST", full_name(request_kinds[seat]),
			    "SHARE", as_percent(busiest_times[seat], seats[seat].duration),
			    "MOST IN", full_name(busiest_kinds[seat]));
		}
	}
	print_rows_left_out(rows, $top);
}

END
{
	for (this->seat, this->kind : @shares) {
		add_up(this->seat, this->kind);
	}
	for (this->seat : @seats) {
		@durations[this->seat] = sum(seats[this->seat].duration);
	}
	if (requests == 0) {
		printf("No request%s ended.\n", $request == "*" ? "" : " of that name");
	} else {
		printf("The critical path of the slowest requests, %d of %d:\n", seats_taken, requests);
		print_path();
		printf("\nThose requests:\n");
		print_requests();
	}
	trunc(@seats);
	trunc(@places);
	trunc(@walk);
	trunc(@shares);
	trunc(@durations);
}
