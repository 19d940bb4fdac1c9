#!/usr/bin/env bash
# Checks that dtq and its peers give the same answers on perf.data and .dtq files, and prints the CPU
# time that each takes. docs/performance.md describes the method.
#
# The awk, D and SQL programs are in single quotes on purpose, and the queries are called by name.
# shellcheck disable=SC2016,SC2317
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"
# shellcheck source=tests/bench/recordings.sh
source "$here/recordings.sh"

# Each query is a function that prints its tool's own answer, and a filter to a common form.

count_alone() { jobs=1 count_dtq; }
count_converted() { input=load.dtq count_dtq; }
count_converted_alone() { jobs=1 count_converted; }
count_duckdb() { sql "SELECT name, call, count(*) FROM 'load.parquet' WHERE is_entry GROUP BY ALL"; }
count_duckdb_alone() { jobs=1 count_duckdb; }
count_perf() {
  perf report -q --stdio -n -t , -i load.data --sort comm,raw_syscalls:sys_enter.id 2>/dev/null
}
count_loop() { "$build/tests/hand_loop" count load.data; }

# The others give system calls by number, and the loop gives each thread lines of its own.
name_calls() {
  cpp -dM -include sys/syscall.h /dev/null | sed -n 's/^#define __NR_//p' |
    mawk 'NR == FNR { name[$2] = $1; next } { count[$1 " " name[$2]] += $3 }
      END { for (key in count) print key, count[key] }' - <(cat <&3)
} 3<&0
tidy_count_perf() { tr -d ' ' | mawk -F , '$4 ~ /^[0-9]+$/ { print $3, $4, $2 }' | name_calls; }
tidy_count_loop() { name_calls; }

latency_alone() { jobs=1 latency_dtq; }
latency_converted() { input=load.dtq latency_dtq; }
latency_converted_alone() { jobs=1 latency_converted; }
tidy_latency_converted() { tidy_latency_dtq; }
latency_duckdb() {
  sql "SELECT tid, CASE took WHEN 0 THEN 0 ELSE 1::BIGINT << floor(log2(took))::INTEGER END, count(*)
    FROM (SELECT tid, is_entry, lag(is_entry) OVER w AS was_entry, time - lag(time) OVER w AS took
      FROM 'load.parquet' WINDOW w AS (PARTITION BY tid ORDER BY time))
    WHERE was_entry AND NOT is_entry GROUP BY ALL"
}
latency_duckdb_alone() { jobs=1 latency_duckdb; }
latency_perf() {
  perf script -i load.data --ns -F tid,time,event | mawk '
    { split($2, time, /[.:]/) }
    $3 ~ /enter/ { seconds[$1] = time[1]; nanoseconds[$1] = time[2]; next }
    $1 in seconds {
      took = (time[1] - seconds[$1]) * 1e9 + time[2] - nanoseconds[$1]
      count[$1 " " (took < 1 ? -1 : int(log(took + 0.5) / log(2)))]++
      delete seconds[$1]
    }
    END { for (key in count) { split(key, k); printf "%d %.0f %d\n", k[1], int(2 ^ k[2]), count[key] } }'
}
latency_loop() { "$build/tests/hand_loop" latency load.data; }

stacks_dtq() { input=stacks.data query 'event::: { @[execname, stack(), ustack()] = count(); }'; }
stacks_alone() { jobs=1 stacks_dtq; }
stacks_perf() {
  perf report -q --stdio -i stacks.data --no-children --sort comm -g folded,0,caller,function,count \
    2>/dev/null
}

# From lines of "NAME COUNT OUTERMOST;...;INNERMOST". The tools choose differently among the aliases
# of the C library's functions, so of the top stacks this keeps the depth, the innermost function
# and those of the load itself.
top_stacks() {
  mawk '{ count[$1 " " $3] += $2 }
    END { for (key in count) if (count[key] >= 10000) {
      split(key, part, " ")
      depth = split(part[2], frame, ";")
      line = part[1] " " count[key] " " depth " " frame[depth]
      for (i = 1; i <= depth; i++) {
        if (frame[i] ~ /^(writer|reader|opener|flush_image|put_byte|contend)$/) line = line " " frame[i]
      }
      print line } }'
}
tidy_stacks_perf() { mawk '$1 ~ /%$/ { name = $2; next } NF == 2 { sub(/;__traceiter_.*/, ""); print name, $1, $2 }' | top_stacks; }
tidy_stacks_dtq() {
  mawk '/^  [^ ]/ { name = $1; frames = ""; next }
    $1 ~ /^[0-9]+$/ { print name, $1, frames; next }
    NF { sub(/.*`/, "", $1); sub(/\+0x.*/, "", $1); frames = frames == "" ? $1 : $1 ";" frames }' |
    top_stacks
}

start_dtq() { "$dtq" -q -n 'BEGIN { exit(0); }'; }
start_bpftrace() { bpftrace -q -e 'BEGIN { exit(); }' 2>/dev/null; }

tell_of_sizes() {
  local file events
  events=$(query 'event::: { @ = count(); } END { printa("%@d", @); }')
  echo "The load has $events events. Each figure is the median of up to $runs runs."
  "$dtq" record --force -o live.dtq -c "$build/tests/io_threads $turns ."
  for file in load.data load.dtq live.dtq; do
    input=$file query 'syscall::: { @ = count(); } END { printa("%@d", @); }' |
      mawk -v file=$file -v size="$(stat -c %s $file)" '{ printf "%s: %.2f bytes an event\n", file, size / $1 }'
  done
}

record_load load "$turns"
record_load stacks "$turns" -g
convert load
to_parquet load
tell_of_sizes

agree count_dtq count_converted count_perf count_loop
compare "Count by name and call, perf.data" cpu count_dtq "dtq -j 1" count_alone \
  "perf report" count_perf "hand-written loop" count_loop
agree latency_dtq latency_converted latency_perf latency_loop
compare "Latency histogram per thread, perf.data" cpu latency_dtq "dtq -j 1" latency_alone \
  "perf script | mawk" latency_perf "hand-written loop" latency_loop
agree stacks_dtq stacks_perf
compare "Top stacks with symbols, perf.data" cpu stacks_dtq "dtq -j 1" stacks_alone \
  "perf report -g folded" stacks_perf

if skip_unless "$duckdb" ".dtq against DuckDB on Parquet"; then
  agree count_converted count_duckdb
  compare "Count by name and call, .dtq" cpu count_converted "dtq -j 1" count_converted_alone \
    "DuckDB on Parquet" count_duckdb "DuckDB, one thread" count_duckdb_alone
  agree latency_converted latency_duckdb
  compare "Latency histogram per thread, .dtq" cpu latency_converted \
    "dtq -j 1" latency_converted_alone \
    "DuckDB on Parquet" latency_duckdb "DuckDB, one thread" latency_duckdb_alone
fi

if skip_unless bpftrace "BEGIN { exit(0); }"; then
  start_dtq >/dev/null
  start_bpftrace >/dev/null
  compare "BEGIN { exit(0); }" wall start_dtq bpftrace start_bpftrace
fi
