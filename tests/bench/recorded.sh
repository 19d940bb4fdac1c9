#!/usr/bin/env bash
# The peers that answer only one query: perf and a hand-written loop on perf.data, simdjson's bare
# parse, and GoAccess. Also many small traces, and the time to start.
#
# The awk, D and SQL programs are in single quotes on purpose, and the queries are called by name.
# shellcheck disable=SC2016,SC2317
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"
# shellcheck source=tests/bench/recordings.sh
source "$here/recordings.sh"

# Each query is a function that prints its tool's own answer, and a filter to a common form.

count_dtq() {
  query 'syscall:::entry { @[execname, probefunc] = count(); } END { printa("%s %s %@d\n", @); }'
}
count_perf() {
  perf report -q --stdio -n -t , -i 300.perf.data --sort comm,raw_syscalls:sys_enter.id 2>/dev/null
}
count_loop() { "$build/tests/hand_loop" count 300.perf.data; }

# The others give system calls by number, and the loop gives each thread lines of its own.
name_calls() {
  cpp -dM -include sys/syscall.h /dev/null | sed -n 's/^#define __NR_//p' |
    mawk 'NR == FNR { name[$2] = $1; next } { count[$1 " " name[$2]] += $3 }
      END { for (key in count) print key, count[key] }' - <(cat <&3)
} 3<&0
tidy_count_perf() { tr -d ' ' | mawk -F , '$4 ~ /^[0-9]+$/ { print $3, $4, $2 }' | name_calls; }
tidy_count_loop() { name_calls; }

latency_dtq() {
  query 'syscall:::entry { self->start = timestamp; }
    syscall:::return /self->start/ { @[tid] = quantize(timestamp - self->start); self->start = 0; }'
}
tidy_latency_dtq() { mawk 'NF == 1 { tid = $1 } /\|/ && $NF > 0 { print tid, $1, $NF }'; }
latency_perf() {
  perf script -i 300.perf.data --ns -F tid,time,event | mawk '
    { split($2, time, /[.:]/) }
    $3 ~ /enter/ { seconds[$1] = time[1]; nanoseconds[$1] = time[2]; next }
    $1 in seconds {
      took = (time[1] - seconds[$1]) * 1e9 + time[2] - nanoseconds[$1]
      count[$1 " " (took < 1 ? -1 : int(log(took + 0.5) / log(2)))]++
      delete seconds[$1]
    }
    END { for (key in count) { split(key, k); printf "%d %.0f %d\n", k[1], int(2 ^ k[2]), count[key] } }'
}
latency_loop() { "$build/tests/hand_loop" latency 300.perf.data; }

stacks_dtq() { input=stacks.data query 'event::: { @[execname, stack(), ustack()] = count(); }'; }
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

kernels_dtq() { input=300.pytorch.json query 'span:kernel::entry { @[probefunc] = count(); }'; }
bare_parse() { "$build/tests/bare_parse" 300.pytorch.json; }

requests_dtq() { "$dtq" -r 300.access -s http_summary --format csv 2>/dev/null; }
tidy_requests_dtq() { mawk -F, '$1 == "requests" { print $2, $3 }'; }
# Only the panels that http_summary has too.
requests_goaccess() {
  local panel ignored=()
  for panel in REQUESTS_STATIC NOT_FOUND HOSTS OS BROWSERS VIRTUAL_HOSTS REFERRERS \
    REFERRING_SITES KEYPHRASES REMOTE_USER CACHE_STATUS GEO_LOCATION MIME_TYPE TLS_TYPE; do
    ignored+=("--ignore-panel=$panel")
  done
  goaccess 300.access --no-global-config --no-progress --log-format=COMBINED --no-query-string \
    "${ignored[@]}" -o csv </dev/null
}
tidy_requests_goaccess() {
  tr -d '"\r' | mawk -F, '{ value[$NF] = $(NF - 1) }
    END { print value["total_requests"], value["bandwidth"] }'
}

make_small_logs() {
  mkdir -p small
  for ((log = 0; log < 10000; log++)); do
    "$build/tests/make_trace" strace 0.01 $log >small/$log.strace
  done
}
each_dtq() {
  "$dtq" --each -qr small -n 'syscall:::entry { @[probefunc] = count(); } END { printa("%s %@d\n", @); }'
}
each_mawk() {
  mawk '(end = index($3, "(")) > 1 { n[substr($3, 1, end - 1)]++ }
    END { for (key in n) print key, n[key] }' small/*
}

keep 300.perf.data record_load 300
keep stacks.data record_load 300 -g
keep 300.pytorch.json "$build/tests/make_trace" pytorch 300
keep 300.access "$build/tests/make_trace" access 300
keep small.done make_small_logs

agree count_dtq count_perf count_loop
compare "perf.data: count by name and call" cpu count_dtq "perf report" count_perf \
  "hand-written loop" count_loop
agree latency_dtq latency_perf latency_loop
compare "perf.data: latency histogram per thread" cpu latency_dtq \
  "perf script | mawk" latency_perf "hand-written loop" latency_loop
agree stacks_dtq stacks_perf
compare "perf.data: top stacks" cpu stacks_dtq "perf report -g folded" stacks_perf
# Most of the bare parse's whole time is the kernel's, for the pages of its document.
compare "pytorch.json: count" user kernels_dtq "simdjson's bare parse" bare_parse
if skip_unless goaccess "access: report"; then
  agree requests_dtq requests_goaccess
  compare "access: report" cpu requests_dtq GoAccess requests_goaccess
fi
agree each_dtq each_mawk
compare "--each over 10,000 small strace logs" cpu each_dtq mawk each_mawk

if skip_unless bpftrace "BEGIN { exit(0); }"; then
  start_dtq >/dev/null
  start_bpftrace >/dev/null
  compare "BEGIN { exit(0); }" wall start_dtq bpftrace start_bpftrace
fi
