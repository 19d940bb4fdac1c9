/*
 * no_repeated_spans: a check that no span has the same child too many times.
 *
 * Finds the query that is made once for each row of another, and the retry that does not stop.
 * Children are the same if they have the same service and name. It reads the spans of OTLP, Jaeger
 * and Zipkin, and the slices of Chrome JSON and Perfetto, whose category stands for the service.
 *
 * The table has the MOST repeats under one parent, and the TRACE that has those, and how many PARENTS
 * had too many. A span whose parent is not in the file cannot be counted.
 *
 * Example: dtq check -s no_repeated_spans -r traces.json spans='SELECT *' max_repeats=5
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D parameter max_repeats 10 "How often one parent may have the same child"
#pragma D parameter spans "*" "The spans that are judged: a name, or a glob"
#pragma D parameter service "*" "Only the spans of this service or category: a name, or a glob"

inline int repeat_has_parents = recorded("args[0]->parent", "span:::begin");
inline int repeat_is_judged = glob(probefunc, $spans) && glob(probemod, $service);
/* Serials tell the spans of one trace apart, but not those of several. */
inline string repeat_origin = in_parts ? inputname : "";

/* A kind is a number for a service and a name. */
int repeat_kinds[string, string];
string repeat_names[int];
int repeat_kinds_seen;

/* By serial. A child can begin before its parent does, or after it has ended, so these are kept. */
int repeat_kind_of[int64_t];
int repeat_counts[int64_t, int];
int repeat_is_unnamed[int64_t];

/* By depth: the open slices. By that and kind: the last parent to have such a child, and how many. */
self int repeat_depth;
self int64_t repeat_serials[int];
self string repeat_slices[int];
self int64_t repeat_parents[int, int];
self int repeat_children[int, int];

/* For END, by origin and serial. */
string repeat_parent_names[string, int64_t];
string repeat_traces[string, string, string];

function int repeat_kind()
{
	if (!repeat_kinds[probemod, probefunc]) {
		repeat_kinds[probemod, probefunc] = ++repeat_kinds_seen;
		repeat_names[repeat_kinds_seen] = probefunc;
	}
	return repeat_kinds[probemod, probefunc];
}

function void name_parent(int64_t parent, string name)
{
	@repeaters[repeat_origin, parent, name] = count();
}

/* Whether that is too many. */
function int count_child(int64_t parent, int repeats, string place)
{
	@judged_children = count();
	if (repeats > $max_repeats) {
		@repeats[repeat_origin, parent, probemod, probefunc, place] = max(repeats);
	}
	return repeats > $max_repeats;
}

BEGIN
{
	require("span:::");
}

span:::begin
/repeat_has_parents/
{
	repeat_kind_of[args[0]->serial] = repeat_kind();
	if (repeat_is_unnamed[args[0]->serial]) {
		name_parent(args[0]->serial, probefunc);
	}
}

span:::begin
/repeat_has_parents && args[0]->parent && repeat_is_judged/
{
	this->repeater = args[0]->parent;
	this->repeats = ++repeat_counts[this->repeater, repeat_kind_of[args[0]->serial]];
	if (count_child(this->repeater, this->repeats, args[0]->trace)) {
		if (repeat_kind_of[this->repeater]) {
			name_parent(this->repeater, repeat_names[repeat_kind_of[this->repeater]]);
		} else {
			repeat_is_unnamed[this->repeater] = 1;
		}
	}
}

span:::entry
/self->repeat_depth > 0 && repeat_is_judged/
{
	this->repeater = self->repeat_serials[self->repeat_depth];
	this->repeated = repeat_kind();
	if (self->repeat_parents[self->repeat_depth, this->repeated] != this->repeater) {
		self->repeat_parents[self->repeat_depth, this->repeated] = this->repeater;
		self->repeat_children[self->repeat_depth, this->repeated] = 0;
	}
	if (count_child(this->repeater, ++self->repeat_children[self->repeat_depth, this->repeated], "")) {
		name_parent(this->repeater, self->repeat_slices[self->repeat_depth]);
	}
}

span:::entry
{
	self->repeat_serials[++self->repeat_depth] = args[0]->serial;
	self->repeat_slices[self->repeat_depth] = probefunc;
}

span:::return
/self->repeat_depth > 0/
{
	self->repeat_depth--;
}

function void group_repeats()
{
	string origin, name, service, child, trace_id;
	int64_t parent;
	for (origin, parent, name : @repeaters) {
		repeat_parent_names[origin, parent] = name;
	}
	for (origin, parent, service, child, trace_id : @repeats) {
		int64_t repeats = aggval(@repeats[origin, parent, service, child, trace_id]);
		name = repeat_parent_names[origin, parent];
		@most_repeats[name, service, child] = max(repeats);
		@repeating_parents[name, service, child] = count();
		if (repeats == aggval(@most_repeats[name, service, child])) {
			repeat_traces[name, service, child] = trace_id;
		}
	}
}

function void judge_repeats()
{
	int64_t most_repeats = aggmax(@most_repeats);
	string parent, service, child, worst_parent, worst_child;
	for (parent, service, child : @most_repeats) {
		int64_t most = aggval(@most_repeats[parent, service, child]);
		row("repeated_spans", "MOST", most,
		    "PARENTS", aggval(@repeating_parents[parent, service, child]),
		    repeat_has_parents ? "TRACE" : NULL, repeat_traces[parent, service, child],
		    "PARENT", parent,
		    repeat_has_parents ? "SERVICE" : "CATEGORY", service, "SPAN", child);
		if (most == most_repeats) {
			worst_parent = parent;
			worst_child = child;
		}
	}
	assert(most_repeats <= $max_repeats, "a span is repeated: %s comes %d times under one %s",
	    worst_child, most_repeats, worst_parent);
}

/* With no child to judge, the assertion is never reached, and so a check does not pass. */
END
{
	if (aggval(@judged_children) > 0) {
		group_repeats();
		judge_repeats();
	}
	printf("Spans with a parent that were judged: %d.\n", aggval(@judged_children));
	trunc(@judged_children);
	trunc(@repeaters);
	trunc(@repeats);
}
