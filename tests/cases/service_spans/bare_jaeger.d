// Spans as Jaeger stores them, with no trace around them.
// run: span() { printf '{"traceID":"a","spanID":"%s","parentSpanID":"%s","operationName":"%s","startTime":%s,"duration":2,"process":{"serviceName":"shop"}}\n' "$@"; }
// run: { span 1 0 buy 10; span 2 1 pay 11; } | dtq -qs bare_jaeger.d -r -
// run: echo '{"a":[1]}' | dtq -qs bare_jaeger.d --read-as jaeger -r -
span:::begin { printf("%s %s %d\n", probemod, probefunc, args[0]->depth); }
// stdout: shop buy 1
// stdout: shop pay 2
// stdout:
// stderr: dtq: error: cannot read standard input: byte 9: an object without `data` or `spans`, and no span of it is whole
// status: 1
