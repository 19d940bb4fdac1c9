#!/usr/bin/env bash
# Queries that are unlike the main two, to show that none is out of all proportion.
#
# The awk, D and SQL programs are in single quotes on purpose, and the queries are called by name.
# shellcheck disable=SC2016,SC2317
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"
# shellcheck source=tests/bench/recordings.sh
source "$here/recordings.sh"

strings_dtq() {
  query 'syscall:::entry { @[strjoin(execname, strjoin("/", probefunc)), lltostr(arg0)] = count(); }
    END { printa("%s %s %@d\n", @); }'
}
strings_duckdb() {
  sql "SELECT name || '/' || call, arg0::VARCHAR, count(*) FROM 'load.parquet' WHERE is_entry
    GROUP BY ALL"
}

keys_dtq() {
  query 'syscall::: { @[timestamp % 1000003] = count(); } END { printa("%d %@d\n", @); }'
}
keys_duckdb() {
  sql "SELECT time % 1000003 AS key, count(*) AS n FROM 'load.parquet' GROUP BY ALL ORDER BY n, key"
}

predicates_dtq() {
  query 'syscall:::entry
    /(arg0 > 2 && arg0 < 100 && (arg2 & 0xffff) % 3 == 1 && execname != "io-opener" &&
      strstr(probefunc, "rit") != NULL) || ((arg1 & 0xffff) * 31 + tid) % 7 == 0/
    { @[probefunc] = sum(arg2 & 0xffff); }
    END { printa("%s %@d\n", @); }'
}
predicates_duckdb() {
  sql "SELECT call, sum(arg2 & 65535) FROM 'load.parquet' WHERE is_entry AND
    ((arg0 > 2 AND arg0 < 100 AND (arg2 & 65535) % 3 = 1 AND name != 'io-opener' AND
      contains(call, 'rit')) OR ((arg1 & 65535) * 31 + tid) % 7 = 0) GROUP BY ALL"
}

printf_dtq() {
  query 'syscall:::entry { printf("%d %d %s %s %x\n", timestamp, tid, execname, probefunc, arg0); }'
}
printf_duckdb() {
  sql "SELECT time, tid, name, call, lower(hex(arg0)) FROM 'load.parquet' WHERE is_entry"
}

report_dtq() { "$dtq" -r "$input" -s cpu_report 2>/dev/null; }

on_perf() { input=$load.data "${kind}_dtq"; }
on_converted() { input=$load.dtq "${kind}_dtq"; }

# measure TITLE KIND LOAD
measure() {
  local kind=$2 load=$3 peer=()
  if [[ -n $duckdb ]] && declare -F "${kind}_duckdb" >/dev/null; then
    peer=("DuckDB on Parquet" "${kind}_duckdb")
  fi
  agree on_converted on_perf "${peer[@]:1}"
  compare "$1, .dtq" cpu on_converted "dtq on perf.data" on_perf "${peer[@]}"
}

record_load load "$turns"
record_load switches "$turns" --switch-events
convert load
convert switches
to_parquet load
skip_unless "$duckdb" "DuckDB's times" || true

measure "Keys made of strings" strings load
measure "A million keys, all printed in order" keys load
measure "Heavy predicates" predicates load
measure "printf() for each call" printf load
measure "cpu_report" report switches
