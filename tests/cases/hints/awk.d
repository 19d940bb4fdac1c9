// What awk spells otherwise gets D's spelling.
// run: hint() { dtq -r ../../traces/requests.csv -n "$1" 2>&1 | sed -n 's/^ *= //p'; }
// run: hint 'event::: /args->path =~ /etc.*s$// { @ = count(); }'
// run: hint 'event::: /args->path =~ "^/etc"/ { @ = count(); }'
// run: hint 'event::: /args->path ~ /\d{2}/ { @ = count(); }'
// run: hint 'event::: /args->path !~ /^\/dev/ / { @ = count(); }'
// run: hint '{ print $1 }'
// run: hint '/error/ { n++ }'
// run: hint '$9 == 500 { n++ }'
// run: hint 'event::: { print args->path }'
// run: hint 'event::: { @ = sum(length(args->path)); }'
// run: hint 'event::: { gsub("a", "b", args->path); }'
// run: hint 'event::: { gsub(/a/, "b", args->path); }'
// run: hint 'event::: /matches(args->path, /etc/)/ { @ = count(); }'
// run: hint 'event::: { trace(NR); }'
// run: hint 'event::: { n[execname]++; } END { for (k in n) printf("%s", k); }'
// run: hint 'event::: { trace(int(args->bytes)); }'
// run: hint 'event::: { @ = count() } | sort'
// stdout: write `matches(args->path, "etc.*s$")`
// stdout: write `matches(args->path, "^/etc")`
// stdout: write `matches(args->path, "\d{2}")`
// stdout: write `!matches(args->path, "^\/dev")`
// stdout: a log's columns have names, as in `event::: { printf("%s\n", args->NAME); }`; with `--read-as lines`, the first word is `split(args->text, " ", 0)`
// stdout: with `--read-as lines`, write `event:::line /matches(args->text, "error")/ { ... }`
// stdout: a log's columns have names, as in `event::: { printf("%s\n", args->NAME); }`; with `--read-as lines`, the first word is `split(args->text, " ", 0)`
// stdout: write `printf("%s %d\n", text, number)`, or `trace(value)`
// stdout: write `strlen(text)`, or `agglen(@name)` for the number of keys
// stdout: `replace(text, "pattern", "with")` gives a new string
// stdout: `replace(text, "a", "with")` gives a new string
// stdout: a pattern is written as a string: `"etc"`
// stdout: count the events yourself: `n++;`, or `@ = count();` for the total
// stdout: a loop runs over the keys of an aggregation: `for (this->key : @n) { ... }`
// stdout: write `(int64_t)number`, or `strtoll(text)`
// stdout: aggregations print sorted by value; `END { trunc(@, 10); }` keeps the ten largest
