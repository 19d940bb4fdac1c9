// One request in each format. A parent's probes are outside those of a child with the same times.
// run: for file in orders.otlp.json orders.otlp.pb orders.jaeger.json orders.zipkin.json; do
// run:   dtq -q -s tree.d -r ../../traces/$file
// run: done
string names[int64_t];

span:::begin
{
	names[args[0]->serial] = probefunc;
	printf("%d %s: %s\n", timestamp / 1000000 % 1000, probemod, probefunc);
}

span:::end
{
	printf("%d end of %s after %d, in %s%s\n", timestamp / 1000000 % 1000, probefunc,
	    args[0]->duration / 1000000, args[0]->parent ? names[args[0]->parent] : args[0]->trace,
	    args[0]->failed ? ", failed" : "");
}
// stdout: 10 web: GET /orders
// stdout: 10 web: call
// stdout: 20 db: query
// stdout: 50 end of query after 30, in call, failed
// stdout: 100 end of call after 90, in GET /orders
// stdout: 100 end of GET /orders after 90, in 00000000000000000000000000000abc
// stdout:
// stdout: 10 web: GET /orders
// stdout: 10 web: call
// stdout: 20 db: query
// stdout: 50 end of query after 30, in call, failed
// stdout: 100 end of call after 90, in GET /orders
// stdout: 100 end of GET /orders after 90, in 00000000000000000000000000000abc
// stdout:
// stdout: 10 web: GET /orders
// stdout: 10 web: call
// stdout: 20 db: query
// stdout: 50 end of query after 30, in call, failed
// stdout: 100 end of call after 90, in GET /orders
// stdout: 100 end of GET /orders after 90, in abc
// stdout:
// stdout: 10 web: GET /orders
// stdout: 10 web: call
// stdout: 19 db: scan
// stdout: 20 db: query
// stdout: 24 end of scan after 5, in query
// stdout: 50 end of query after 30, in call, failed
// stdout: 100 end of call after 90, in GET /orders
// stdout: 100 end of GET /orders after 90, in 0000000000000abc
// stdout:
