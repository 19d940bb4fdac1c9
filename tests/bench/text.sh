#!/usr/bin/env bash
# Text formats: dtq beside its peers, what more threads gain, and what more input costs.
# docs/performance.md describes the method.
#
# The awk, D and SQL programs are in single quotes on purpose, and the queries are called by name.
# shellcheck disable=SC2016,SC2317
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"
# shellcheck source=tests/bench/recordings.sh
source "$here/recordings.sh"

# keep FILE COMMAND...: makes the file from the command's output, unless it is there.
keep() {
  if [[ ! -f $1 ]]; then
    echo "Making $1..." >&2
    "${@:2}" >partial
    mv partial "$1"
  fi
}

# The load, in each format.

print_calls() {
  query "syscall::: { printf(\"$1\\n\", timestamp, probename, pid, tid, execname, cpu, probefunc, arg0); }"
}
as_json() {
  local format='{"ts_ns":%d,"event":"%s","pid":%d,"tid":%d,"comm":"%s","cpu":%d,"call":"%s","value":%d}'
  print_calls "${format//\"/\\\"}"
}
as_csv() {
  echo ts_ns,event,pid,tid,comm,cpu,call,value
  print_calls '%d,%s,%d,%d,%s,%d,%s,%d'
}
as_strace() { strace -f -o /dev/stdout "$build/tests/io_threads" "$turns" .; }
as_perf_script() { perf script -i load.data; }
as_ftrace() {
  mawk '{ text = substr($0, index($0, "raw_syscalls:") + 13)
    printf "%16s-%-7d %s ..... %13s %s\n", $1, $2, $3, $4, text }' load.perf_script
}

record_load load "$turns"
keep load.jsonl as_json
keep load.csv as_csv
keep load.strace as_strace
keep load.perf_script as_perf_script
keep load.ftrace as_ftrace

count_log() {
  query 'event:::entry { @[execname, args->call] = count(); } END { printa("%s %s %@d\n", @); }'
}
count_json() { input=load.jsonl count_log; }
count_json_alone() { jobs=1 count_json; }
count_csv() { input=load.csv count_log; }
count_json_duckdb() {
  sql "SELECT comm, call, count(*) FROM 'load.jsonl' WHERE event = 'entry' GROUP BY ALL"
}
count_json_duckdb_alone() { jobs=1 count_json_duckdb; }
latency_log() {
  query 'event:::entry { self->start = timestamp; }
    event:::return /self->start/ { @[tid] = quantize(timestamp - self->start); self->start = 0; }'
}
latency_json() { input=load.jsonl latency_log; }
tidy_latency_json() { tidy_latency_dtq; }

count_strace() {
  input=load.strace query 'syscall:::entry { @[tid, probefunc] = count(); }
    END { printa("%d %s %@d\n", @); }'
}
count_strace_alone() { jobs=1 count_strace; }
count_strace_mawk() {
  mawk '(end = index($2, "(")) > 1 { count[$1 " " substr($2, 1, end - 1)]++ }
    END { for (key in count) print key, count[key] }' load.strace
}

# Text does not name its architecture, and dtq says so each time.
count_kernel_text() { count_dtq 2>/dev/null; }
count_perf_script() { input=load.perf_script count_kernel_text; }
count_ftrace() { input=load.ftrace count_kernel_text; }

agree count_dtq count_json count_csv count_perf_script count_ftrace
agree latency_dtq latency_json
agree count_strace count_strace_mawk
for file in load.{jsonl,csv,strace,perf_script,ftrace}; do
  echo "$file: $(wc -l <"$file") lines, $(($(stat -c %s "$file") >> 20)) MB"
done

title="Count by name and call, JSON Lines"
if skip_unless "$duckdb" "$title"; then
  agree count_json count_json_duckdb
  compare "$title" cpu count_json "dtq -j 1" count_json_alone \
    DuckDB count_json_duckdb "DuckDB, one thread" count_json_duckdb_alone
fi
compare "Count by thread and call, strace log" cpu count_strace \
  "dtq -j 1" count_strace_alone mawk count_strace_mawk

printf '\nWall time with one thread and with all\n'
speedup "Count, JSON Lines" count_json
speedup "Latency histogram, JSON Lines" latency_json
speedup "Count, CSV" count_csv
speedup "Count, strace log" count_strace
speedup "Count, perf script text" count_perf_script
speedup "Count, ftrace text" count_ftrace

# Short-lived processes and distinct strings. Each open is of a header, so all are counted.

on_open() {
  if [[ $format == strace ]]; then
    query "syscall::openat:entry /strstr(copyinstr(arg1), \".h\") != NULL/ $1"
  else
    query "event:::open /strstr(args->path, \".h\") != NULL/ $1"
  fi
}
count_opens() { on_open '{ @[execname] = count(); } END { printa("%s %@d\n", @); }'; }
# shellcheck disable=SC2002 # a redirection would be no pipe
count_opens_piped() { cat "$input" | input=- count_opens; }
count_opens_by_mawk() { mawk '/\.h/ { count++ } END { print "cc", count }' "$input"; }
follow_threads() { on_open '{ self->opened++; @ = max(self->opened); }'; }

printf '\nCPU time and peak memory from 0.5 to 5 million events, in 10 times as many processes\n'
for format in jsonl csv strace perf_script ftrace; do
  small=churn.$format
  large=tenfold_churn.$format
  keep "$small" mawk -v format="$format" -v events=500000 -f "$here/endless_build.awk"
  keep "$large" mawk -v format="$format" -v events=5000000 -f "$here/endless_build.awk"
  for file in "$small" "$large"; do
    keep "$file.gz" gzip -1 -c "$file"
    keep "$file.zst" zstd -q -c "$file"
  done
  input=$large agree count_opens_by_mawk count_opens count_opens_piped
  growth "$format" count_opens "$small" "$large"
  growth "$format, piped" count_opens_piped "$small" "$large"
  growth "$format, gzip" count_opens "$small.gz" "$large.gz"
  growth "$format, zstd, piped" count_opens_piped "$small.zst" "$large.zst"
  growth "$format, with self->" follow_threads "$small" "$large"
done
