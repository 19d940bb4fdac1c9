#!/usr/bin/env bash
# What dtruss, leaks, probes that follow children and fbt cost ordinary programs, beside their peers.
#
# The D programs are in single quotes on purpose, and the queries are called by name.
# shellcheck disable=SC2016,SC2317
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"

untraced() { "${program[@]}"; }

dtruss() { "$dtq" -x "backend=$1" -s dtruss -o calls.txt -- "${program[@]}" && rm calls.txt; }
dtruss_bpf() { dtruss bpf; }
dtruss_ptrace() { dtruss ptrace; }
by_strace() { strace -f -T -o calls.txt "${program[@]}" && rm calls.txt; }
program=(find /usr/include /usr/share -name nothing -o -size +100G)
compare "Each call of find, printed" cpu dtruss_bpf "dtq without BPF" dtruss_ptrace \
  "strace -f" by_strace untraced untraced

leaks() { "$dtq" -s leaks -- "${program[@]}"; }
by_valgrind() { valgrind --leak-check=full --show-leak-kinds=all --log-file=/dev/null "${program[@]}"; }
program=(/usr/bin/python3 -I -c 'import json; [json.dumps(["x" * 600] * 9) for _ in range(20000)]')
if skip_unless valgrind "Leaks"; then
  compare "Leaks of a Python program" cpu leaks Valgrind by_valgrind untraced untraced
fi

# bpftrace's probe is in every process that maps the file, so the program gets a copy of its own.
mkdir -p own
cp "$(ldd /bin/sh | mawk '$1 ~ /^libc\.so/ { print $3 }')" own/
echo 'i=0; while [ $i -lt 500 ]; do (: >/dev/null); i=$((i + 1)); done' >forks.sh
program=(/usr/bin/env LD_LIBRARY_PATH=own /bin/sh forks.sh)
children() {
  "$dtq" -qn 'pid*:libc:_exit:entry { @ = count(); } END { printa("%@d\n", @); }' -- "${program[@]}"
}
children_by_bpftrace() {
  bpftrace 2>/dev/null -q -c "${program[*]}" -e 'uprobe:own/libc.so.6:_exit { @ = count(); }' |
    mawk '$1 == "@:" { print $2 }'
}
agree children children_by_bpftrace
compare "A probe in each of 500 children" wall children bpftrace children_by_bpftrace \
  untraced untraced

program=("$(command -v dd)" "if=/dev/zero" "of=/dev/null" bs=1 count=2000000 status=none)
functions() {
  "$dtq" -qn 'fbt::vfs_write:entry { @ = sum(args->count); } END { printa("%@d\n", @); }' \
    -- "${program[@]}"
}
functions_by_bpftrace() {
  bpftrace 2>/dev/null -q -c "${program[*]}" -e 'kfunc:vfs_write /pid == cpid/ { @ = sum(args->count); }' |
    mawk '$1 == "@:" { print $2 }'
}
if "$dtq" -qn 'fbt::vfs_write:entry {}' -- true 2>/dev/null; then
  agree functions functions_by_bpftrace
  compare "A kernel function, called 2 million times" cpu functions bpftrace functions_by_bpftrace \
    untraced untraced
else
  echo "A kernel function: skipped, since this kernel allows no fbt probes"
fi
