// BEGIN runs for each input and END once. A bad input is named, and the others count.
// run: dtq -s each.d --each logs least=6; echo $?
// run: dtq -s each.d --each logs/1.jsonl missing each.d logs/2.csv; echo $?
// run: printf 'logs/2.csv\r\n\r\nlogs/1.jsonl' | dtq -s each.d --each --inputs - --format csv
#pragma D option quiet
#pragma D parameter least -100
BEGIN { limit = $least; printf("reading %s\n", inputname); @inputs = count(); }
event:::request { @bytes[args->path] = sum(args->bytes); @paths = distinct(args->path); assert(args->bytes >= limit); }
END { printf("%d inputs, limit %d\n", aggval(@inputs), limit); trunc(@inputs); }
