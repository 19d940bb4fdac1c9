// run: dtq --each logs -qn 'event:::request { n++; } END { trace(n); }'
// run: dtq --each logs -qn 'BEGIN { t = timestamp; } BEGIN { u = t; } END { trace(u); }'
// run: dtq --each logs -qn 'END { trace(inputname); }'
// run: dtq --each logs -qn 'event:::request { @ = count(); } tick-1s { clear(@); }'
// run: dtq --each logs -qn 'event:::request /aggval(@) < 3/ { @ = count(); }'
// run: dtq --each logs -qn 'event:::request { @[args->bytes] = count(); } END { printa("%A", @); }'
// run: dtq -r logs/1.jsonl -r logs/2.csv --clock-offset 0 -qn 'BEGIN { trace(inputname); }'
// run: dtq --each -qn BEGIN
// run: dtq --each -qn BEGIN -c true
// stderr: <command line>:1:38: error: this script cannot run in parts: END reads `n`, which line 1 sets for each input by itself
// stderr:     1 | event:::request { n++; } END { trace(n); }
// stderr:       |                                      ^
// stderr:       = only aggregations are merged; use `@name = sum(x)` or the like, and `aggval(@name)`
// stderr: <command line>:1:55: error: this script cannot run in parts: END reads `u`, which line 1 sets for each input by itself
// stderr:     1 | BEGIN { t = timestamp; } BEGIN { u = t; } END { trace(u); }
// stderr:       |                                                       ^
// stderr:       = only aggregations are merged; use `@name = sum(x)` or the like, and `aggval(@name)`
// stderr: <command line>:1:13: error: this script cannot run in parts: END runs once for all inputs, so it has no `inputname`
// stderr:     1 | END { trace(inputname); }
// stderr:       |             ^~~~~~~~~
// stderr:       = keep it in an aggregation, as a key or with min() or max()
// stderr: <command line>:1:44: error: this script cannot run in parts: before END, clear() would act on one input's share alone
// stderr:     1 | event:::request { @ = count(); } tick-1s { clear(@); }
// stderr:       |                                            ^~~~~~~~
// stderr:       = move it to END
// stderr: <command line>:1:18: error: this script cannot run in parts: before END, an aggregation holds only one input's share
// stderr:     1 | event:::request /aggval(@) < 3/ { @ = count(); }
// stderr:       |                  ^~~~~~~~~
// stderr:       = read it in END
// stderr: <command line>:1:53: error: this script cannot run in parts: an address has a name only within its own input
// stderr:     1 | event:::request { @[args->bytes] = count(); } END { printa("%A", @); }
// stderr:       |                                                     ^~~~~~~~~~~~~~~
// stderr:       = make the name the key, with func() or ufunc()
// stderr: <command line>:1:15: error: `inputname` needs one trace or a command
// stderr:     1 | BEGIN { trace(inputname); }
// stderr:       |               ^~~~~~~~~
// stderr:       = with --each, the script runs on each of several traces by itself
// stderr: dtq: error: --each needs traces: after the flags, with -r, or with --inputs FILE
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: --each is for recorded traces, and cannot go with -c, -p or --all
// stderr: dtq: `dtq --help` lists the flags
// status: 2
