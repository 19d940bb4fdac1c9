// Both encodings of OTLP give the same fields, and so does a recording.
// run: scratch=$(mktemp -d)
// run: dtq -q -s attributes.d -r ../../traces/orders.otlp.json | tee $scratch/json
// run: dtq -q -s attributes.d -r ../../traces/orders.otlp.pb | cmp - $scratch/json
// run: dtq record -r ../../traces/orders.otlp.pb -o $scratch/orders.dtq
// run: dtq -q -s attributes.d -r $scratch/orders.dtq | cmp - $scratch/json
// The Collector puts its length before each message.
// run: (printf '\0\0\1\204'; cat ../../traces/orders.otlp.pb) | dtq -q -s attributes.d -r - | cmp - $scratch/json
// run: rm -r $scratch
// run: dtq -qr ../../traces/orders.jaeger.json -n 'span:web:call:end { trace(args->zone); }'
// run: dtq -qr ../../traces/orders.zipkin.json -n 'span:web:call:end { trace(args->remoteEndpoint.port); }'
span:::begin
{
	printf("%s %s %s %s\n", args[0]->id, args->service.name, args->otel.scope.name, args->span.kind);
}

span:db:query:end
{
	printf("%d rows, %s\n", args->db.rows, args->otel.status_description);
}

span:web:call:end
{
	printf("cached %d, second host %s\n", args->cached, args->hosts[1]);
}

span:web:GET*:end
{
	printf("status %d, load %.2f\n", args->http.status_code, args->load);
}
// stdout: 0000000000000001 web tracer server
// stdout: 0000000000000002 web tracer client
// stdout: 0000000000000003 db tracer server
// stdout: 7 rows, deadlock
// stdout: cached 0, second host b
// stdout: status 500, load 0.75
// stdout:
// stdout: east
// stdout: 5432
