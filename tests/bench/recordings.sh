# The binary recordings of a threaded I/O load, and the two main queries. Each file is made when it
# is first asked for, and stays for later runs.
# shellcheck shell=bash disable=SC2016,SC2034,SC2154

# That many turns of the load make about 5 million events.
turns=450000

# record_load NAME TURNS [PERF'S FLAG]...: makes NAME.data. At real-time priority, perf loses no events.
record_load() {
  local priority=()
  if chrt -f 1 true 2>/dev/null; then
    priority=(-r 1)
  fi
  if [[ ! -f $1.data ]]; then
    echo "Recording $1.data..." >&2
    perf record -q "${priority[@]}" -m 8M -e raw_syscalls:sys_enter,raw_syscalls:sys_exit "${@:3}" -o partial \
      "$build/tests/io_threads" "$2" .
    mv partial "$1.data"
  fi
}

# convert NAME: makes NAME.dtq, anew for each build of dtq.
convert() {
  if [[ ! $1.dtq -nt $dtq ]]; then
    "$dtq" record --force -o partial -r "$1.data"
    mv partial "$1.dtq"
  fi
}

# to_parquet NAME: a row for each entry and return, as DuckDB writes it by default.
to_parquet() {
  if [[ -n $duckdb && ! $1.parquet -nt $1.data ]]; then
    query 'syscall::: { printf("%d,%d,%s,%s,%d,%d,%d,%d\n", timestamp, tid, execname, probefunc,
      probename == "entry", arg0, arg1, arg2); }' >rows.csv
    sql "COPY (FROM read_csv('rows.csv', header = false, columns = {time: 'BIGINT', tid: 'INTEGER',
      name: 'VARCHAR', call: 'VARCHAR', is_entry: 'BOOLEAN', arg0: 'BIGINT', arg1: 'BIGINT',
      arg2: 'BIGINT'})) TO '$1.parquet'"
    rm rows.csv
  fi
}

# query SCRIPT, over $input with $jobs threads.
query() { "$dtq" -q -j "${jobs-0}" -r "${input-load.data}" -n "$1"; }

# sql STATEMENT, with $jobs threads.
sql() {
  "$duckdb" -init /dev/null -list -noheader -separator ' ' -c "${jobs:+SET threads = $jobs;} $1"
}

count_dtq() {
  query 'syscall:::entry { @[execname, probefunc] = count(); } END { printa("%s %s %@d\n", @); }'
}

latency_dtq() {
  query 'syscall:::entry { self->start = timestamp; }
    syscall:::return /self->start/ { @[tid] = quantize(timestamp - self->start); self->start = 0; }'
}
tidy_latency_dtq() { mawk 'NF == 1 { tid = $1 } /\|/ && $NF > 0 { print tid, $1, $NF }'; }
