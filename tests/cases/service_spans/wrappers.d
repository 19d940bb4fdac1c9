// The ways in which programs wrap their spans.
// run: ask() { dtq -q -s wrappers.d -r -; }
// run: otlp() { head -n 1 ../../traces/orders.otlp.json; }
// run: (echo '{"result":'; otlp; echo '}') | ask
// run: (echo '['; otlp; echo ']') | ask
// run: otlp | sed 's/resourceSpans/batches/; s/scopeSpans/instrumentationLibrarySpans/' | ask
// run: sed 's/^{"data":\[//; s/],"errors":null}//' ../../traces/orders.jaeger.json | ask
// run: (echo '['; cat ../../traces/orders.zipkin.json; echo ']') | ask
span:db:query:end
{
	printf("%d failed %d", args[0]->duration, args[0]->failed);
}
// stdout: 30000000 failed 1
// stdout: 30000000 failed 1
// stdout: 30000000 failed 1
// stdout: 30000000 failed 1
// stdout: 30000000 failed 1
