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
count_by_ring() { DTQ_BPF_WITHOUT=tallies count_bpf; }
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

# A predicate that rejects every call of dd's loop.
errors_bpf() {
  trace -x backend=bpf -c "$(dd_command)" -n 'syscall:::return /errno != 0/ { printf("%d\n", errno); }'
}
errors_bpftrace() {
  bpftrace -q -c "$(dd_command)" 2>/dev/null \
    -e 'tracepoint:raw_syscalls:sys_exit /pid == cpid && args->ret < 0/ { printf("%d\n", -args->ret); }'
}

# It opens two files for each of $bytes, of which one in a thousand is missing.
echo 'BEGIN { for (i = 0; i < 2 * n; i++) {
  file = i % 1000 ? "/dev/null" : "/dev/missing"; getline <file; close(file) } }' >opens.awk
opens_command() { echo "$(command -v mawk) -v n=$bytes -f opens.awk"; }
opens_untraced() { bash -c "exec $(opens_command)"; }
opens_bpf() {
  trace -x backend=bpf -c "$(opens_command)" \
    -n 'syscall::openat:return /errno != 0/ { printf("%s %d\n", args->path, errno); }'
}
opens_bpftrace() {
  bpftrace -q -c "$(opens_command)" 2>/dev/null -e '
    tracepoint:syscalls:sys_enter_openat /pid == cpid/ { @path[tid] = args->filename; }
    tracepoint:syscalls:sys_exit_openat /pid == cpid && args->ret < 0/ {
      printf("%s %d\n", str(@path[tid]), -args->ret); }
    END { clear(@path); }'
}
tidy_opens_bpf() { grep missing; }
tidy_opens_bpftrace() { grep missing; }

# The tools begin to trace at different moments, so they are compared on the writes, which all come
# later, and on the histogram's total to the nearest thousand.
tidy_count_bpf() { mawk '$1 == "write" { print $2 }'; }
tidy_count_by_ring() { tidy_count_bpf; }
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

# compare_calls TITLE BYTES OURS PEER'S NAME, PEER'S QUERY: what each adds to the query $plain. They
# take turns, so that a busy spell of the machine falls on all.
compare_calls() {
  local run turns=$runs runs=1
  for ((run = 0; run < turns; run++)); do
    echo "$(per_call "$plain" "$2") $(per_call "$3" "$2") $(per_call "$5" "$2")"
  done >turns
  result "Live: $1" ns "$(mawk '{ print $2 - $1 }' turns | middle)" \
    "$4" "$(mawk '{ print $3 - $1 }' turns | middle)"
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

# The share of 3 s that a query adds, in percent.
sampling_cost() {
  mawk -v base="$base" -v start="$(others_time "$1" 10)" -v whole="$(others_time "$1" 3010)" \
    'BEGIN { print (whole - start - base) / 3 * 100 }'
}

lost_stacks() {
  "$dtq" -s syscall_stacks -- "$build/tests/io_threads" 2000 2>&1 >/dev/null |
    mawk 'match($0, /[0-9,]+ events? lost/) { lost = substr($0, RSTART); gsub(",", "", lost) }
      END { print lost + 0 }'
}

peer=$(bpftrace --version)
agree count_bpf count_by_ring count_ptrace count_strace count_bpftrace
agree latency_bpf latency_ptrace latency_bpftrace
agree opens_bpf opens_bpftrace
plain=untraced
result "Live: a call of dd, untraced" ns "$(per_call untraced 3000000)"
compare_calls "count" 3000000 count_bpf "$peer" count_bpftrace
compare_calls "count, with each call sent" 3000000 count_by_ring "$peer" count_bpftrace
compare_calls "latency histogram" 3000000 latency_bpf "$peer" latency_bpftrace
compare_calls "print the calls that fail" 3000000 errors_bpf "$peer" errors_bpftrace
compare_calls "count, by ptrace" 30000 count_ptrace "strace -c" count_strace
compare_calls "latency histogram, by ptrace" 30000 latency_ptrace "strace -c" count_strace
plain=opens_untraced
compare_calls "print the paths of failed opens, for each open" 200000 opens_bpf "$peer" opens_bpftrace
result "Live: events lost by syscall_stacks, at worst" "" \
  "$(for ((run = 0; run < runs; run++)); do lost_stacks; done | sort -n | tail -n 1)"

base=$(others_time unsampled 3000)
result "Sampling at 997 Hz" % "$(sampling_cost sample_dtq)" "perf record" "$(sampling_cost sample_perf)"
result "Sampling at 997 Hz, with DWARF stacks" % "$(sampling_cost stacks_dtq)" \
  "perf record" "$(sampling_cost stacks_perf)"
