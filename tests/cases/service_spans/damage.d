// What is whole is read, and a file with nothing whole is refused.
// run: ask() { dtq -q -s damage.d -r -; }
// A line that was cut off costs only itself.
// run: (head -c 200 ../../traces/orders.otlp.json; echo; cat ../../traces/orders.otlp.json) | ask
// So does a span whose time is no number, here within Markdown's fence.
// run: (echo '```json'; sed 's/30000,"pro/NaN,"pro/' ../../traces/orders.jaeger.json; echo '```') | ask
// run: head -c 300 ../../traces/orders.otlp.pb | ask
// run: head -c 500 ../../traces/orders.zipkin.json | ask
// run: head -c 500 ../../traces/orders.jaeger.json | ask
// run: (cat ../../traces/orders.otlp.json; echo '{"resourceLogs":[]}') | ask
span:::end
{
	@spans = count();
}

END
{
	printa("spans: %@d", @spans);
}
// stdout: spans: 3
// stdout: spans: 2
// stdout: spans: 1
// stdout: spans: 2
// stdout: spans: 3
// stderr: dtq: warning: standard input: byte 195: not JSON; an unknown number of records skipped
// stderr: dtq: warning: standard input: byte 44: a span with impossible times; 1 record skipped
// stderr: dtq: warning: standard input: byte 135: the file ends within a protobuf field; an unknown number of records skipped
// stderr: dtq: warning: standard input: byte 484: the file ends within its JSON; an unknown number of records skipped
// stderr: dtq: error: cannot read standard input: byte 500: the file ends within its JSON, and no span of it is whole
// stderr: dtq: standard input: its "resourceLogs" are not read
