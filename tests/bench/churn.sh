#!/usr/bin/env bash
# dtq's memory over a long live run in which processes keep coming and going.
# Usage: churn.sh BUILD_FOLDER. MINUTES sets the length.
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"

minutes=${MINUTES-10}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# It keeps state for each thread, descriptor, string and address space.
cat >"$work/churn.d" <<'SCRIPT'
syscall::openat:entry { self->path = copyinstr(arg1); self->seen[pid] = 1; }
syscall::openat:return { @opens[execname, self->path, uid] = count(); }
syscall::read:entry { @reads[fds[arg0].fi_name] = sum(arg2); }
syscall::exit_group:entry { @exits[curpsinfo->pr_psargs, lltostr(pid), ustack()] = count(); }
sched:::on-cpu { self->since = vtimestamp; }
proc:::exit { processes++; }
tick-10s { trunc(@exits); }
END { printf("%d\n", processes); trunc(@opens); trunc(@reads); trunc(@exits); }
SCRIPT

watch() {
  local minute sizes=()
  "$dtq" -x "backend=$1" -qs "$work/churn.d" -c "sh -c 'while sleep 0.01; do :; done'" >"$work/$1" &
  for ((minute = 0; minute < minutes; minute++)); do
    sleep 60
    sizes+=("$(mawk '$1 == "RssAnon:" { printf "%.1f", $2 / 1024 }' "/proc/$!/status")")
  done
  kill "$!"
  wait "$!"
  result "Heap after $(head -n 1 "$work/$1") processes, $1" MB "${sizes[-1]}" \
    "after a minute" "${sizes[0]}"
}

watch bpf &
watch ptrace
wait
