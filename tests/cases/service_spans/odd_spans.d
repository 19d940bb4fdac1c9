// run: span() { echo '{"traceId":"a","localEndpoint":{},"name":"'$1'","id":"'$1'","parentId":"'$2'",'$3'}'; }
// Parents that go round in a circle, and one that is not in the file.
// run: (span 1 2 '"timestamp":5,"duration":1'; span 2 1 '"timestamp":5,"duration":1'; span 3 9 '"timestamp":7,"duration":0') | dtq -q -s odd_spans.d -r -
// A span that is not over, one without a time, and one that ends before it begins.
// run: (span 1 '' '"timestamp":5'; span 2 1 '"duration":1'; span 3 1 '"timestamp":6,"duration":-1') | dtq -q -s odd_spans.d -r -
span:::
{
	printf("%s %s %s, parent %d\n", probemod, probefunc, probename, args[0]->parent);
}
// stdout: unknown_service 2 begin, parent 0
// stdout: unknown_service 1 begin, parent 2
// stdout: unknown_service 1 end, parent 2
// stdout: unknown_service 2 end, parent 0
// stdout: unknown_service 3 begin, parent 0
// stdout: unknown_service 3 end, parent 0
// stdout:
// stdout: unknown_service 1 begin, parent 0
// stdout:
// stderr: dtq: standard input: it lacks the parent of 1 span, where args[0]->parent is 0
// stderr: dtq: standard input: 1 span never ended, and so fired no end
// stderr: dtq: warning: standard input: byte 83: a span without a time; 1 record skipped
// stderr: dtq: warning: standard input: byte 166: a span with impossible times; 1 record skipped
