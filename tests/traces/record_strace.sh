#!/bin/sh
# Records the *.strace files beside this script. The programs get an empty environment and no
# absolute path of ours, so that the logs say nothing about the machine or its user.
set -eu

traces=$(cd "$(dirname "$0")" && pwd)
strace=$(command -v strace)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

# Four threads with known counts: 80 lseek, 80 write, 40 read and 20 failed openat.
cc -O2 -pthread "$traces/../bench/io_threads.c" -o io_threads
env -i "$strace" -f -ttt -T -o "$traces/io_threads.strace" ./io_threads 40 .

# A shell on standard error, with the programs' own output and strace's messages mixed in.
cd /
env -i "$strace" -f -tt -T /bin/sh -c '
  printf 12
  echo 34
  /bin/echo "f(x) = 5" | /bin/cat
  /bin/missing
  kill -TERM $$' >"$traces/shell.strace" 2>&1 || true
