#!/usr/bin/env bash
# How often `dtq check --runs 5` fails an unchanged program, and how often it catches one that is
# 30% slower, while other processes load the machine in bursts. Each check has a new baseline.
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"

checks=${CHECKS-40}

disturb() {
  while :; do
    timeout "0.$((RANDOM % 9 + 1))" gzip -1 </dev/urandom >/dev/null || true
    sleep "0.$((RANDOM % 5))"
  done
}
disturbers=()
for ((cpu = 0; cpu < $(nproc); cpu++)); do
  disturb &
  disturbers+=($!)
done
trap 'kill "${disturbers[@]}"' EXIT

# A read of random bytes takes time in proportion to their number. Prints the exit status.
check() {
  "$dtq" check -s latency_budget timed=read percentile=50 --runs 5 --baseline noise.baseline "${@:2}" \
    -- dd if=/dev/urandom of=/dev/null bs="$1" count=300 status=none &>/dev/null && echo 0 || echo $?
}

for ((turn = 0; turn < checks; turn++)); do
  echo "$(check 100000 --update-baseline) $(check 100000) $(check 130000)"
done | mawk '$1 != 0 || $2 !~ /[03]/ || $3 !~ /[03]/ { print "bench: a check went wrong" >"/dev/stderr"; exit 1 }
  { unchanged += $2 == 3; slower += $3 == 3 }
  END { printf "Checks that fail an unchanged program\t%%\t%f\n", 100 * unchanged / NR
    printf "Checks that fail a slower program\t%%\t%f\n", 100 * slower / NR }' | results
