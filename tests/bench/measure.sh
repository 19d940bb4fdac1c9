# What the benchmarks share. Each sources this, and is given the build folder as its argument.
# shellcheck shell=bash disable=SC2034
set -euo pipefail
export LC_ALL=C

build=$(realpath "$1")
dtq=$build/dtq
runs=${RUNS-5}
here=$(dirname "$(realpath "$0")")
# Empty if it is not installed.
duckdb=$(PATH=$PATH:$build/duckdb/bin command -v duckdb || true)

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

# skip_unless PROGRAM TITLE: fails, and says so, if the peer is not installed.
skip_unless() {
  if ! command -v "$1" >/dev/null; then
    printf '%s: skipped, since the peer is not installed\n' "$2"
    return 1
  fi
}

# Of one number for each run.
middle() { sort -g | mawk '{ sorted[NR] = $1 } END { print sorted[int(NR / 2) + 1] }'; }

# median cpu|user|wall QUERY, in seconds. One that has taken 10 s in all gets no more than three runs.
median() {
  local run start=$SECONDS TIMEFORMAT='%3U %3S'
  if [[ $1 == wall ]]; then
    TIMEFORMAT='%3R 0'
  elif [[ $1 == user ]]; then
    TIMEFORMAT='%3U 0'
  fi
  for ((run = 0; run < runs && (run < 3 || SECONDS - start < 10); run++)); do
    { time "$2" >/dev/null 2>&3; } 3>&2 2>&1
  done | mawk '{ print $1 + $2 }' | middle
}

# Makes rows of the table. Each line has, between tabs: the work, a unit and dtq's figure; then
# perhaps a peer and its figure; and then perhaps the two wall times and dtq's peak memory.
results() {
  mawk -W interactive -F '\t' '
    function figure(number) { return number == "" ? "" : sprintf(number < 100 ? "%.3f" : "%.0f", number) }
    function ratio(theirs, ours) { return theirs == "" || ours <= 0 ? "" : sprintf("%.2f", theirs / ours) }
    { printf "%-52s %8s %-3s %-24s %8s %6s %6s %5s\n", $1, figure($3), $2, $4, figure($5), ratio($5, $3),
        ratio($7, $6), $8 == "" ? "" : int($8) }'
}
result() { (IFS=$'\t' && echo "$*") | results; }

# compare TITLE cpu|user|wall OURS [PEER'S NAME, PEER'S QUERY]...
compare() {
  local title=$1 clock=$2 ours
  ours=$(median "$clock" "$3")
  if [[ $clock != cpu ]]; then
    title+=", $clock time"
  fi
  for ((; $# > 3; )); do
    result "$title" s "$ours" "$4" "$(median "$clock" "$5")"
    shift 2
  done
}

# peak_memory QUERY: the most that dtq had in memory, in MB.
peak_memory() {
  local program=$dtq
  local dtq=measured
  # shellcheck disable=SC2317 # the query calls it
  measured() { /usr/bin/time -f %M -o peak "$program" "$@"; }
  "$1" >/dev/null
  mawk 'END { printf "%.1f\n", $1 / 1024 }' peak
}

