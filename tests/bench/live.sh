#!/usr/bin/env bash
# Traces running programs with dtq and with its peers, checks that their answers agree, and prints
# the CPU time that tracing adds. docs/performance.md describes the method.
#
# The awk and D programs are in single quotes on purpose, and the queries are called by name.
# shellcheck disable=SC2016,SC2317
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"

# Each query traces `dd`, which makes two calls for each of $bytes.
bytes=1000
dd_command() { echo "$(command -v dd) if=/dev/zero of=/dev/null bs=1 status=none count=$bytes"; }
untraced() { bash -c "exec $(dd_command)"; }

count_script='syscall:::entry { @[probefunc] = count(); } END { printa("%s %@d\n", @); }'
latency_script='syscall:::entry { self->start = timestamp; }
  syscall:::return /self->start/ { @ = quantize(timestamp - self->start); self->start = 0; }'

# A lost event would make dtq look cheaper than it is.
trace() {
  "$dtq" -q "$@" 2>messages
  if grep lost messages >&2; then
    exit 1
  fi
}
count_bpf() { trace -x backend=bpf -n "$count_script" -c "$(dd_command)"; }
latency_bpf() { trace -x backend=bpf -n "$latency_script" -c "$(dd_command)"; }
count_ptrace() { trace -x backend=ptrace -n "$count_script" -c "$(dd_command)"; }
latency_ptrace() { trace -x backend=ptrace -n "$latency_script" -c "$(dd_command)"; }
count_strace() { strace -c -o /dev/stdout bash -c "exec $(dd_command)"; }
count_bpftrace() {
  bpftrace -q -c "$(dd_command)" 2>/dev/null \
    -e 'tracepoint:raw_syscalls:sys_enter /pid == cpid/ { @[args->id] = count(); }'
}
latency_bpftrace() {
  bpftrace -q -c "$(dd_command)" 2>/dev/null -e '
    tracepoint:raw_syscalls:sys_enter /pid == cpid/ { @start[tid] = nsecs; }
    tracepoint:raw_syscalls:sys_exit /@start[tid]/ { @ = hist(nsecs - @start[tid]); delete(@start[tid]); }
    END { clear(@start); }'
}

# The tools begin to trace at different moments, so they are compared on the writes, which all come
# later, and on the histogram's total to the nearest thousand.
tidy_count_bpf() { mawk '$1 == "write" { print $2 }'; }
tidy_count_ptrace() { tidy_count_bpf; }
tidy_count_strace() { mawk '$NF == "write" { print $4 }'; }
tidy_count_bpftrace() { mawk '$1 == "@[1]:" { print $2 }'; }
tidy_latency_bpf() { mawk '/\|/ { total += $NF } END { print int(total / 1000) }'; }
tidy_latency_ptrace() { tidy_latency_bpf; }
tidy_latency_bpftrace() {
  mawk -F '|' '/\|/ { total += word[split($1, word, " ")] } END { print int(total / 1000) }'
}

# per_call QUERY BYTES, in nanoseconds. A run of one byte tells the cost of starting, which is left out.
per_call() {
  local whole start
  whole=$(bytes=$2 median cpu "$1")
  start=$(bytes=1 median cpu "$1")
  mawk -v whole="$whole" -v start="$start" -v bytes="$2" 'BEGIN { print (whole - start) * 1e9 / (2 * bytes) }'
}

# compare_calls TITLE BYTES OURS PEER'S NAME, PEER'S QUERY
compare_calls() {
  local ours theirs
  ours=$(per_call "$3" "$2")
  theirs=$(per_call "$5" "$2")
  mawk -v title="$1" -v name="$4" -v ours="$ours" -v theirs="$theirs" -v base="$base" 'BEGIN {
    printf "  %-22s dtq %6.0f ns, %s %6.0f ns: %.2f times\n", title, ours - base, name, theirs - base,
      (ours - base) / (theirs - base) }'
}

# Each query samples a program that tells how much of the CPU time was its own.
watcher="$build/tests/programs/clock_watcher"
unsampled() { "$watcher" "$1"; }
sample_dtq() { trace -n 'profile-997 { @[ufunc(arg1)] = count(); }' -c "$watcher $1"; }
sample_perf() { perf record -q -e cpu-clock -F 997 -o samples.data "$watcher" "$1"; }
stacks_dtq() { trace -n 'profile-997 { @[stack(), ustack()] = count(); }' -c "$watcher $1"; }
stacks_perf() { perf record -q -e cpu-clock -F 997 --call-graph dwarf -o samples.data "$watcher" "$1"; }

# others_time QUERY MILLISECONDS: the CPU seconds that were not the program's own.
others_time() {
  local run TIMEFORMAT='all %3U %3S'
  for ((run = 0; run < runs; run++)); do
    { time "$1" "$2"; } 2>&1 | mawk '$1 == "own" { own = $2 } $1 == "all" { print $2 + $3 - own }'
  done | middle
}

compare_sampling() {
  local query base seconds=3
  base=$(others_time unsampled ${seconds}000)
  for query in sample_dtq sample_perf stacks_dtq stacks_perf; do
    mawk -v query=$query -v base="$base" -v seconds=$seconds -v start="$(others_time $query 10)" \
      -v whole="$(others_time $query ${seconds}010)" 'BEGIN {
      printf "  %-12s %4.1f%%, and %.2f s to start and end\n", query,
        (whole - start - base) / seconds * 100, start }'
  done
}

agree count_bpf count_ptrace count_strace count_bpftrace
agree latency_bpf latency_ptrace latency_bpftrace
base=$(per_call untraced 3000000)
printf '\nCPU added to each call of dd bs=1, which takes %.0f ns untraced\n' "$base"
compare_calls "count, BPF" 3000000 count_bpf bpftrace count_bpftrace
compare_calls "latency, BPF" 3000000 latency_bpf bpftrace latency_bpftrace
compare_calls "count, ptrace" 30000 count_ptrace "strace -c" count_strace
compare_calls "latency, ptrace" 30000 latency_ptrace "strace -c" count_strace

printf '\nCPU added by sampling at 997 Hz; the goals are 1%% without stacks and 10%% with\n'
compare_sampling
