// run: dtq --each logs -qn 'event:::request { n++; } END { trace(n); }'
// run: dtq --each logs -qn 'BEGIN { t = timestamp; } BEGIN { u = t; } END { trace(u); }'
// run: dtq --each logs -qn 'END { trace(inputname); }'
// run: dtq --each logs -qn 'event:::request { @ = count(); } tick-1s { clear(@); }'
// run: dtq --each logs -qn 'event:::request /aggval(@) < 3/ { @ = count(); }'
// run: dtq --each logs -qn 'event:::request { @[args->bytes] = count(); } END { printa("%A", @); }'
// run: dtq -r logs/1.jsonl -r logs/2.csv -qn 'BEGIN { trace(inputname); }'
// run: dtq --each -qn BEGIN
// run: dtq --each -qn BEGIN -c true
