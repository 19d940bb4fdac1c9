/*
 * span_budget: a check that spans end in time.
 *
 * Holds a percentile of the durations of each name to a budget, and prints it. It reads the spans
 * of OTLP, Jaeger and Zipkin, and the slices and asynchronous spans of Chrome JSON and Perfetto,
 * whose category stands for the service. A span that never ends has no duration.
 *
 * The verdict comes from the number of spans OVER the budget, so it is exact even where the
 * percentile that is shown is only within 1%.
 *
 * Example: dtq check -s span_budget -r traces.json spans='GET *' percentile=95 max_duration=250ms
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D parameter max_duration 1s "The budget"
#pragma D parameter spans "*" "The spans that are judged: a name, or a glob"
#pragma D parameter service "*" "Only the spans of this service or category: a name, or a glob"
#pragma D parameter percentile 99 "The share of spans, in percent, that must keep to the budget"
#pragma D parameter out_of 100 "For a finer share: percentile=999 out_of=1000 is the 99.9th"

inline string budget_rank = $out_of == 100 ? $$percentile : $$percentile "/" $$out_of;

function void judge_durations(string service, string name)
{
	int64_t spans = aggval(@timed_spans[service, name]), over = aggval(@late_spans[service, name]);
	int64_t duration = aggval(@span_latency[service, name]);
	row("span_budget", "COUNT", spans, "OVER", over,
	    $out_of == 100 ? "P" $$percentile : "P" $$percentile "/" $$out_of, as_duration(duration),
	    recorded("args[0]->parent", "span:::end") ? "SERVICE" : "CATEGORY", service, "SPAN", name);
	if (over == spans || (spans - over) * $out_of < spans * $percentile) {
		assert(0, "a span is too slow: p%s of %s is %s, with %d of %d over the budget of %s",
		    budget_rank, service == "" ? name : strjoin(strjoin(name, " in "), service),
		    format_duration(duration), over, spans, format_duration($max_duration));
	}
}

BEGIN
{
	require("span:::");
}

span:::end, span:::return
/present(args[0]->duration) && glob(probefunc, $spans) && glob(probemod, $service)/
{
	@span_latency[probemod, probefunc] = percentile(args[0]->duration, $percentile, $out_of);
	@timed_spans[probemod, probefunc] = count();
	@late_spans[probemod, probefunc] = sum(args[0]->duration > $max_duration);
}

END
{
	for (this->budget_service, this->budget_name : @span_latency) {
		judge_durations(this->budget_service, this->budget_name);
	}
}
