#!/usr/bin/env bash
# Runs the benchmarks. The arguments are the build folder and the parts to run, by default all
# but churn and noise, which take ten minutes each.
set -euo pipefail
here=$(dirname "$0")
usual=(matrix recorded growth profiles lines live programs python network probes view)
all=("${usual[@]}" churn noise)
build=$1
shift
for part in "$@"; do
  if [[ " ${all[*]} " != *" $part "* ]]; then
    echo "bench: there is no part called $part; they are: ${all[*]}" >&2
    exit 2
  fi
done
printf '%-52s %8s %-3s %-24s %8s %6s %6s %5s\n' Work dtq '' Peer Its Ratio Wall MB
for part in "${@:-${usual[@]}}"; do
  "$here/$part.sh" "$build"
done
