// A table of events is written as it grows, with a new heading where a column must widen.
event::: { row("t", "N", args->n, "X", "x"); }
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT
// run: awk 'BEGIN { print "n,m"; for (i = 0; i < 30000; i++) print (i == 29998 ? 123456789 : i % 10) ",1" }' > log.csv
// run: dtq -qs "$here"/many_rows.d -r log.csv -j 1 > one; dtq -qs "$here"/many_rows.d -r log.csv -j 2 | cmp - one
// run: grep N one; grep -c x one; tail -n 3 one
// stdout: N  X
// stdout:         N  X
// stdout: 30000
// stdout: 123456789  x
// stdout:         9  x
// stdout:
