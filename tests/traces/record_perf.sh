#!/bin/sh
# Makes the perf.data files in this folder. Needs root, perf, and C and C++ compilers.
#
# Only the commands started here are traced, and tracefs is mounted in a private namespace.
set -eu

if [ "${1-}" != --unshared ]; then
  exec unshare --mount "$0" --unshared
fi
mount -t tracefs none /sys/kernel/tracing

traces=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
cc -O2 -pthread "$traces/../bench/io_threads.c" -o io_threads
c++ -std=c++20 "$traces/scrub_perf.cpp" -o scrub_perf

record() {
  name=$1
  shift
  env -i PATH=/usr/bin:/bin perf record --quiet --no-buildid --no-bpf-event -o raw.data "$@"
  ./scrub_perf <raw.data >"$traces/$name"
}

# 120 lseek and 120 write by io-writer, 60 read by io-reader, 30 failing openat by io-opener.
record io_threads.data -e 'raw_syscalls:*' ./io_threads 60 .

# A shell that signals itself, runs sleep, and runs io_threads. The filter keeps out the names of
# other processes, and sched_switch is left out for the same reason.
ours='comm == "sh" || comm == "sleep" || comm ~ "io*"'
# shellcheck disable=SC2016
record tasks.data -k monotonic --switch-events \
  -e sched:sched_waking --filter "$ours" -e sched:sched_wakeup_new \
  -e sched:sched_process_fork,sched:sched_process_exec,sched:sched_process_exit \
  -e task:task_newtask,task:task_rename,signal:signal_generate,signal:signal_deliver \
  sh -c 'trap : USR1; kill -USR1 $$; sleep 0.01; ./io_threads 8 .'
perf script -i "$traces/tasks.data" -F +pid --ns --show-task-events --show-switch-events \
  >"$traces/tasks.perf_script"

record cpu_clock.data -e cpu-clock -F 997 -g ./io_threads 40000 .
