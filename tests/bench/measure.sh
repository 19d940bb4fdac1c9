# What the benchmarks share. Each sources this, and is given the build folder as its argument.
# shellcheck shell=bash disable=SC2034
set -euo pipefail
export LC_ALL=C

build=$(realpath "$1")
dtq=$build/dtq
runs=${RUNS-5}

if ((EUID != 0)); then
  echo "bench: recording tracepoints and running bpftrace need root" >&2
  exit 1
fi
# perf and bpftrace need tracefs, which is mounted for this script alone.
if [[ -z ${DTQ_BENCH_IS_PRIVATE-} ]]; then
  DTQ_BENCH_IS_PRIVATE=1 exec unshare --mount "$0" "$@"
fi
mountpoint -q /sys/kernel/tracing || mount -t tracefs tracefs /sys/kernel/tracing

mkdir -p "$build/bench"
cd "$build/bench"

answer() {
  local tidy=cat
  if declare -F "tidy_$1" >/dev/null; then
    tidy=tidy_$1
  fi
  "$1" | "$tidy" | mawk NF | sort
}

# agree QUERY...
agree() {
  local query
  answer "$1" >expected
  if [[ ! -s expected ]]; then
    echo "bench: $1 gives no answer" >&2
    exit 1
  fi
  for query in "${@:2}"; do
    if ! answer "$query" | diff expected - >&2; then
      echo "bench: $1 and $query disagree" >&2
      exit 1
    fi
  done
}

# Of one number for each run.
middle() { sort -g | sed -n "$((runs / 2 + 1))p"; }

# median cpu|wall QUERY, in seconds
median() {
  local run TIMEFORMAT='%3U %3S'
  if [[ $1 == wall ]]; then
    TIMEFORMAT='%3R 0'
  fi
  for ((run = 0; run < runs; run++)); do
    { time "$2" >/dev/null 2>&3; } 3>&2 2>&1
  done | mawk '{ print $1 + $2 }' | middle
}

# compare TITLE cpu|wall OURS [PEER'S NAME, PEER'S QUERY]...
compare() {
  local title=$1 clock=$2 ours theirs
  ours=$(median "$clock" "$3")
  printf '\n%s (%s time)\n  %-22s %7.3f s\n' "$title" "$clock" dtq "$ours"
  shift 3
  while (($# > 0)); do
    theirs=$(median "$clock" "$2")
    mawk -v name="$1" -v ours="$ours" -v theirs="$theirs" \
      'BEGIN { printf "  %-22s %7.3f s  %6.2f times dtq\047s\n", name, theirs, theirs / ours }'
    shift 2
  done
}
