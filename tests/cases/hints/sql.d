// What SQL spells otherwise gets D's spelling.
// run: hint() { dtq -r ../../traces/requests.csv -n "$1" 2>&1 | sed -n 's/^ *= //p'; }
// run: hint 'SELECT path, count(*) FROM log GROUP BY path'
// run: hint 'event::: where args->bytes > 5 { @ = count(); }'
// run: hint 'event::: { @[bytes] = count(); }'
// run: hint 'event::: { @ = count(*); }'
// run: hint 'event::: { @ = count(distinct args->path); }'
// run: hint 'event::: /args->bytes > 5 AND pid == 12/ { @ = count(); }'
// run: hint 'event::: /args->bytes > 5 or pid == 12/ { @ = count(); }'
// run: hint 'event::: /not pid/ { @ = count(); }'
// run: hint "event::: /args->path LIKE '%etc%'/ { @ = count(); }"
// run: hint 'event::: /pid IN (1, 2)/ { @ = count(); }'
// run: hint 'event::: /pid BETWEEN 1 AND 2/ { @ = count(); }'
// run: hint 'event::: /args->error IS NULL/ { @ = count(); }'
// run: hint 'event::: /pid <> 2/ { @ = count(); }'
// run: hint "event::: /execname == 'app'/ { @ = count(); }"
// run: hint 'event::: /args->bytes = 5/ { @ = count(); }'
// run: hint 'event::: { @ = median(args->bytes); }'
// run: hint 'event::: { trace(UPPER(execname)); }'
// run: hint 'event::: /args->cached == true/ { @ = count(); }'
// stdout: `SELECT k, count(*) FROM log WHERE n > 5 GROUP BY k` is written `event::: /args->n > 5/ { @[args->k] = count(); }`
// stdout: a condition stands between slashes: `event::: /args->n > 5/ { ... }`
// stdout: the field is written `args->bytes`
// stdout: write `count()`
// stdout: write `distinct(args->path)`
// stdout: write `&&`
// stdout: write `||`
// stdout: write `!`
// stdout: write `glob(args->path, "*text*")`, with `*` for `%` and `?` for `_`
// stdout: write `pid == A || pid == B`
// stdout: write `pid >= LOW && pid <= HIGH`
// stdout: for a field, write `!present(args->error)`
// stdout: write `!=`
// stdout: strings are written in double quotes: `"app"`
// stdout: compare with `args->bytes == ...`
// stdout: write `@ = percentile(value, 50)`
// stdout: write `tolower(text)` or `toupper(text)`
// stdout: there are: args->ts, args->event, args->pid, args->tid, args->comm, args->bytes, args->latency, args->path
