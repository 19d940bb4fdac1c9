#!/usr/bin/env bash
# Records a threaded I/O load, checks that dtq and its peers give the same answers on it, and prints
# the CPU time that each takes. docs/performance.md describes the method.
#
# The awk and D programs are in single quotes on purpose, and the queries are called by name.
# shellcheck disable=SC2016,SC2317
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"

record() {
  if [[ ! -f perf.data ]]; then
    echo "Recording with perf..." >&2
    perf record -q -m 8M -e raw_syscalls:sys_enter,raw_syscalls:sys_exit -o partial \
      "$build/tests/io_threads" 450000 .
    mv partial perf.data
  fi
  if [[ ! -f strace.log ]]; then
    echo "Recording with strace..." >&2
    strace -f -o partial "$build/tests/io_threads" 115000 .
    mv partial strace.log
  fi
  "$dtq" record --force -o converted.dtq -r perf.data
  "$dtq" record --force -o live.dtq -c "$build/tests/io_threads 450000 ."
}

# Each query is a function that prints its tool's own answer, and a filter to a common form.

count_dtq() {
  "$dtq" -q -r "${1-perf.data}" -n 'syscall:::entry { @[execname, probefunc] = count(); }
    END { printa("%s %s %@d\n", @); }'
}
count_converted() { count_dtq converted.dtq; }
count_perf() {
  perf report -q --stdio -n -t , -i perf.data --sort comm,raw_syscalls:sys_enter.id 2>/dev/null
}
count_loop() { "$build/tests/hand_loop" count perf.data; }

# The others give system calls by number, and the loop gives each thread lines of its own.
name_calls() {
  cpp -dM -include sys/syscall.h /dev/null | sed -n 's/^#define __NR_//p' |
    mawk 'NR == FNR { name[$2] = $1; next } { count[$1 " " name[$2]] += $3 }
      END { for (key in count) print key, count[key] }' - <(cat <&3)
} 3<&0
tidy_count_perf() { tr -d ' ' | mawk -F , '$4 ~ /^[0-9]+$/ { print $3, $4, $2 }' | name_calls; }
tidy_count_loop() { name_calls; }

latency_dtq() {
  "$dtq" -q -r "${1-perf.data}" -n 'syscall:::entry { self->start = timestamp; }
    syscall:::return /self->start/ { @[tid] = quantize(timestamp - self->start); self->start = 0; }'
}
latency_converted() { latency_dtq converted.dtq; }
latency_perf() {
  perf script -i perf.data --ns -F tid,time,event | mawk '
    { split($2, time, /[.:]/) }
    $3 ~ /enter/ { seconds[$1] = time[1]; nanoseconds[$1] = time[2]; next }
    $1 in seconds {
      took = (time[1] - seconds[$1]) * 1e9 + time[2] - nanoseconds[$1]
      count[$1 " " (took < 1 ? -1 : int(log(took + 0.5) / log(2)))]++
      delete seconds[$1]
    }
    END { for (key in count) { split(key, k); printf "%d %.0f %d\n", k[1], int(2 ^ k[2]), count[key] } }'
}
latency_loop() { "$build/tests/hand_loop" latency perf.data; }
tidy_latency_dtq() { mawk 'NF == 1 { tid = $1 } /\|/ && $NF > 0 { print tid, $1, $NF }'; }
tidy_latency_converted() { tidy_latency_dtq; }

strace_dtq() {
  "$dtq" -q -r strace.log -n 'syscall:::entry { @[tid, probefunc] = count(); }
    END { printa("%d %s %@d\n", @); }'
}
strace_mawk() {
  mawk '(end = index($2, "(")) > 1 { count[$1 " " substr($2, 1, end - 1)]++ }
    END { for (key in count) print key, count[key] }' strace.log
}

start_dtq() { "$dtq" -q -n 'BEGIN { exit(0); }'; }
start_bpftrace() { bpftrace -q -e 'BEGIN { exit(); }' 2>/dev/null; }

peak_memory() {
  local program=$dtq
  local dtq=measured
  measured() { /usr/bin/time -f %M -o peak "$program" "$@"; }
  "$1" >/dev/null
  echo "$(($(<peak) / 1024)) MB"
}

record
agree count_dtq count_converted count_perf count_loop
agree latency_dtq latency_converted latency_perf latency_loop
agree strace_dtq strace_mawk
start_dtq >/dev/null
start_bpftrace >/dev/null

events=$("$dtq" -q -r perf.data -n 'event::: { @ = count(); } END { printa("%@d", @); }')
echo "perf.data: $events events, $(($(stat -c %s perf.data) >> 20)) MB"
for file in converted.dtq live.dtq; do
  "$dtq" -q -r $file -n 'syscall::: { @ = count(); } END { printa("%@d", @); }' |
    mawk -v file=$file -v size="$(stat -c %s $file)" '{ printf "%s: %.2f bytes an event\n", file, size / $1 }'
done
echo "strace log: $(wc -l <strace.log) lines, $(($(stat -c %s strace.log) >> 20)) MB"
echo "All the tools agree. Each figure is the median of $runs runs."

compare "Count by name and call, perf.data" cpu count_dtq \
  "perf report" count_perf "hand-written loop" count_loop
compare "Latency histogram per thread, perf.data" cpu latency_dtq \
  "perf script | mawk" latency_perf "hand-written loop" latency_loop
compare "Count by name and call, .dtq" cpu count_converted
compare "Latency histogram per thread, .dtq" cpu latency_converted
compare "Count by thread and call, strace log" cpu strace_dtq mawk strace_mawk
compare "BEGIN { exit(0); }" wall start_dtq bpftrace start_bpftrace

printf '\nPeak memory of dtq: count %s, latency %s, strace %s\n' \
  "$(peak_memory count_dtq)" "$(peak_memory latency_dtq)" "$(peak_memory strace_dtq)"
