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
// stdout: east
// stdout: 5432
// stderr: attributes.d:29:59: error: `args->load` holds fractions, such as `0.75` at byte 893; D has only integers, so read thousandths with `--scale load=1000`, or keep the text with `--field-type load=string`
// stderr:    29 |  printf("status %d, load %.2f\n", args->http.status_code, args->load);
// stderr:       |                                                           ^~~~~~~~~~
// stderr: attributes.d:29:59: error: `args->load` holds fractions, such as `0.75` at byte 281; D has only integers, so read thousandths with `--scale load=1000`, or keep the text with `--field-type load=string`
// stderr:    29 |  printf("status %d, load %.2f\n", args->http.status_code, args->load);
// stderr:       |                                                           ^~~~~~~~~~
// stderr: attributes.d:29:59: error: %f takes a floating-point number, not `string`
// stderr:    29 |  printf("status %d, load %.2f\n", args->http.status_code, args->load);
// stderr:       |                                                           ^~~~~~~~~~
// stderr:       = use %s
// stderr: attributes.d:29:59: error: `args->load` holds fractions, such as `0.75` at byte 285; D has only integers, so read thousandths with `--scale load=1000`, or keep the text with `--field-type load=string`
// stderr:    29 |  printf("status %d, load %.2f\n", args->http.status_code, args->load);
// stderr:       |                                                           ^~~~~~~~~~
