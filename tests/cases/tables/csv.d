// One table is just that table, also if it is empty, and whatever aggregations it is made from.
// run: csv() { dtq -qr ../checks/old.strace --format csv -n "$1"; }
// run: csv 'syscall::write:entry { @[arg2] = count(); } END { for (this->n : @) { row("t", "SIZE", this->n); } }'
// run: csv 'syscall::write:entry /arg2 == 0/ { row("t", "SIZE", arg2, "=NAME", execname); }'
// run: csv 'BEGIN { row("t", "ONLY", NULL); }'
// run: csv 'BEGIN { row("a", "table", 1); row("b", "table", 2, "X", 3); }'
// run: csv 'BEGIN { row("t", "N", 1); @a["k"] = sum(2); } END /0 * aggval(@a["k"])/ { trunc(@a); }'
// stdout: SIZE
// stdout: 100
// stdout: 4096
// stdout: SIZE,"'=NAME"
// stdout: ONLY
// stdout: ""
// stdout: table_,table,X
// stdout: a,1,
// stdout: b,2,3
// stdout: N
// stdout: 1
// stderr: dtq: @a,1700000000007000000,k,2
