// BEGIN runs for each input and END once. A bad input is named, and the others count.
// run: dtq -s each.d --each logs least=6; echo $?
// run: dtq -s each.d --each logs/1.jsonl missing each.d logs/2.csv; echo $?
// run: printf 'logs/2.csv\r\n\r\nlogs/1.jsonl' | dtq -s each.d --each --inputs - --format csv
#pragma D option quiet
#pragma D parameter least -100
BEGIN { limit = $least; printf("reading %s\n", inputname); @inputs = count(); }
event:::request { @bytes[args->path] = sum(args->bytes); @paths = distinct(args->path); assert(args->bytes >= limit); }
END { printf("%d inputs, limit %d\n", aggval(@inputs), limit); trunc(@inputs); }
// stdout: 1
// stdout: 1
// stderr: each.d:9:56: error: this script cannot run in parts: END reads `limit`, which line 7 sets for each input by itself
// stderr:     9 | END { printf("%d inputs, limit %d\n", aggval(@inputs), limit); trunc(@inputs); }
// stderr:       |                                                        ^~~~~
// stderr:       = only aggregations are merged; use `@name = sum(x)` or the like, and `aggval(@name)`
// stderr: each.d:9:56: error: this script cannot run in parts: END reads `limit`, which line 7 sets for each input by itself
// stderr:     9 | END { printf("%d inputs, limit %d\n", aggval(@inputs), limit); trunc(@inputs); }
// stderr:       |                                                        ^~~~~
// stderr:       = only aggregations are merged; use `@name = sum(x)` or the like, and `aggval(@name)`
// stderr: each.d:9:56: error: this script cannot run in parts: END reads `limit`, which line 7 sets for each input by itself
// stderr:     9 | END { printf("%d inputs, limit %d\n", aggval(@inputs), limit); trunc(@inputs); }
// stderr:       |                                                        ^~~~~
// stderr:       = only aggregations are merged; use `@name = sum(x)` or the like, and `aggval(@name)`
// status: 1
