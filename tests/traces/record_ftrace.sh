#!/bin/sh
# Makes the ftrace recordings in this folder: one run of a shell, as text and as trace.dat in both
# versions. Needs root and trace-cmd.
#
# The run is traced in an instance of its own, in a tracefs that is mounted in a private namespace.
# trace-cmd would also save the names of other processes and all of the kernel's symbols, so the
# version 6 file is put together here, and trace-cmd only converts it.
set -eu

if [ "${1-}" != --unshared ]; then
  exec unshare --mount "$0" --unshared
fi
tracefs=/sys/kernel/tracing
mount -t tracefs none $tracefs

traces=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
instance=$tracefs/instances/dtq_test_$$
mkdir "$instance"
trap 'cd / && rmdir "$instance" && rm -r "$scratch"' EXIT
cd "$instance"

# sched_switch, sched_waking and signal_generate are left out, since they name other processes.
events='raw_syscalls/sys_enter raw_syscalls/sys_exit syscalls/sys_enter_openat task/task_newtask
  task/task_rename sched/sched_process_exec sched/sched_process_exit'
echo 0 >tracing_on
echo 1 >options/event-fork
for event in $events; do
  echo 1 >"events/$event/enable"
done
echo stacktrace >events/sched/sched_process_exec/trigger
# shellcheck disable=SC2016
env -i /bin/sh -c 'echo $$ >set_event_pid; echo 1 >tracing_on; echo "B|$$|work" >trace_marker
  /bin/true; echo "E|$$" >trace_marker; true </missing' 2>/dev/null || true
echo 0 >tracing_on
echo '!stacktrace' >events/sched/sched_process_exec/trigger
echo 1 >options/sym-offset
cat trace >"$traces/shell.ftrace"

# number BYTES VALUE, little-endian
number() {
  value=$2
  for _ in $(seq "$1"); do
    printf %b "\\0$(printf %o $((value & 255)))"
    value=$((value >> 8))
  done
}

# sized BYTES: the size of standard input, and then its content
sized() {
  cat >"$scratch/part"
  number "$1" "$(wc -c <"$scratch/part")"
  cat "$scratch/part"
}

headers() {
  printf '\027\010\104tracing6\000\000\010'
  number 4 4096
  printf 'header_page\000'
  sized 8 <events/header_page
  printf 'header_event\000'
  sized 8 <events/header_event
  number 4 2
  sized 8 <events/ftrace/print/format
  sized 8 <events/ftrace/kernel_stack/format
  number 4 "$(echo "$events" | wc -w)"
  for event in $events; do
    printf '%s\000' "${event%/*}"
    number 4 1
    sized 8 <"events/$event/format"
  done
  # The functions in the stacks, and the one after each, which tells where it ends.
  sed -n 's/^ => \([a-zA-Z0-9_.]*\).*/\1/p' "$traces/shell.ftrace" >"$scratch/functions"
  echo tracing_mark_write >>"$scratch/functions"
  grep -w -A1 --no-group-separator -F -f "$scratch/functions" /proc/kallsyms | sized 4
  number 4 0
  sed -n 's/^ *\([a-z]*\)-\([0-9]*\) .*/\2 \1/p' "$traces/shell.ftrace" | sort -u | sized 8
  number 4 "$(nproc --all)"
  printf 'options  \000'
  number 2 5
  printf 'Linux host 0 %s\000' "$(uname -m)" | sized 4
  number 2 0
  printf 'flyrecord\000'
}

cpus=$(seq 0 $(($(nproc --all) - 1)))
headers >"$scratch/trace.dat"
start=$((($(wc -c <"$scratch/trace.dat") + 16 * $(nproc --all) + 4095) / 4096 * 4096))
offset=$start
for cpu in $cpus; do
  dd if="per_cpu/cpu$cpu/trace_pipe_raw" iflag=nonblock bs=4096 >"$scratch/cpu$cpu" 2>/dev/null || true
  size=$(wc -c <"$scratch/cpu$cpu")
  number 8 "$offset" >>"$scratch/trace.dat"
  number 8 "$size" >>"$scratch/trace.dat"
  offset=$((offset + size))
done
truncate --size "$start" "$scratch/trace.dat"
for cpu in $cpus; do
  cat "$scratch/cpu$cpu" >>"$scratch/trace.dat"
done
cp "$scratch/trace.dat" "$traces/shell_v6.dat"
trace-cmd convert --file-version 7 --compression zstd -i "$scratch/trace.dat" \
  -o "$traces/shell_v7.dat"
