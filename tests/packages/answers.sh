#!/usr/bin/env bash
# Prints what the dtq on the PATH makes of each trace in the current folder, and of some commands.
# Wherever it runs, the text must be the same.
set -euo pipefail
# So that a function that the C library lacks shows at once.
export LD_BIND_NOW=1 TZ=UTC LC_ALL=C

for trace in traces/*; do
  echo "== $trace"
  dtq -r "$trace" 2>&1
done
dtq -qn 'BEGIN { printf("%s %s %s\n", errno_name(EHWPOISON), strerror(ENOENT), signal_name(SIGSYS)); exit(0); }'
dtq view -r traces/shell.strace -o - | grep -c '</html>'

echo "== commands"
dtq -qn 'syscall::write:entry { printf("%d %d\n", args->count, strstr(ustack(), "__libc_start_main") != NULL); }' \
  -- dd if=/dev/zero of=/dev/null bs=7 count=2 status=none
dtq -qn 'libc::malloc:entry /arg0 == 4321/ { printf("%d\n", strstr(ustack(), "__libc_start_main") != NULL); }' \
  -- dd if=/dev/zero of=/dev/null ibs=4321 count=1 status=none
dtq -qn 'plockstat:::mutex-acquire { n = 1; } END { printf("%d\n", n); }' -- sort /etc/passwd -o /dev/null
dtq check -s no_network -- true 2>&1 | tail -n 1
