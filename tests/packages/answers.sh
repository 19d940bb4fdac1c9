#!/usr/bin/env bash
# Prints what the dtq on the PATH makes of each trace in the current folder, and of some commands.
# Wherever it runs, the text must be the same.
set -euo pipefail
# So that a function that the C library lacks shows at once.
export LD_BIND_NOW=1 TZ=UTC LC_ALL=C

exec 2>&1

for trace in traces/*; do
  echo "== $trace"
  dtq -r "$trace"
done
dtq -qn 'BEGIN { printf("%s %s %s\n", errno_name(EHWPOISON), strerror(ENOENT), signal_name(SIGSYS)); exit(0); }'
dtq view -r traces/io_threads.strace -o - | grep -c '</html>'

# has_whole_stack PROBES COMMAND...
has_whole_stack() {
  dtq -qn "$1"' /strstr(ustack(), "__libc_start_main") != NULL/ { n = 1; }
      END { assert(n); printf("%s\n", "'"$1"'"); }' -- "${@:2}"
}

has_whole_stack syscall::write:entry dd if=/dev/zero of=/dev/null count=1 status=none
has_whole_stack libc::malloc:entry sort /etc/passwd -o /dev/null
has_whole_stack libc::read:entry dd if=/dev/zero of=/dev/null count=1 status=none
has_whole_stack plockstat:::mutex-acquire sort /etc/passwd -o /dev/null
dtq check -s no_network -- true
