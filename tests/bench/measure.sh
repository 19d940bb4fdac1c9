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
    printf '\n%s: skipped, since the peer is not installed\n' "$2"
    return 1
  fi
}

# Of one number for each run.
middle() { sort -g | mawk '{ sorted[NR] = $1 } END { print sorted[int(NR / 2) + 1] }'; }

# median cpu|wall QUERY, in seconds. One that has taken 10 s in all gets no more than three runs.
median() {
  local run start=$SECONDS TIMEFORMAT='%3U %3S'
  if [[ $1 == wall ]]; then
    TIMEFORMAT='%3R 0'
  fi
  for ((run = 0; run < runs && (run < 3 || SECONDS - start < 10); run++)); do
    { time "$2" >/dev/null 2>&3; } 3>&2 2>&1
  done | mawk '{ print $1 + $2 }' | middle
}

# compare TITLE cpu|wall OURS [PEER'S NAME, PEER'S QUERY]...
compare() {
  local title=$1 clock=$2 ours theirs
  ours=$(median "$clock" "$3")
  printf '\n%s (%s time)\n  %-26s %7.3f s\n' "$title" "$clock" dtq "$ours"
  shift 3
  while (($# > 0)); do
    theirs=$(median "$clock" "$2")
    mawk -v name="$1" -v ours="$ours" -v theirs="$theirs" \
      'BEGIN { printf "  %-26s %7.3f s  %6.2f times dtq\047s\n", name, theirs, theirs / ours }'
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

# speedup TITLE QUERY. The query gives $jobs to -j, and must print the same bytes for each.
speedup() {
  local all
  all=$(nproc)
  if ! cmp <(jobs=1 "$2" 2>&1) <(jobs=$all "$2" 2>&1) >&2; then
    echo "bench: $2 depends on the number of threads" >&2
    exit 1
  fi
  mawk -v title="$1" -v all="$all" -v one="$(jobs=1 median wall "$2")" \
    -v many="$(jobs=$all median wall "$2")" 'BEGIN {
    printf "  %-44s %6.3f s with -j 1, %6.3f s with -j %d: %.2f times\n", title, one, many, all,
      one / many }'
}

# growth TITLE QUERY SMALL LARGE. The query reads $input.
growth() {
  mawk -v title="$1" -v time="$(input=$3 median cpu "$2")" -v more_time="$(input=$4 median cpu "$2")" \
    -v memory="$(input=$3 peak_memory "$2")" -v more_memory="$(input=$4 peak_memory "$2")" 'BEGIN {
    printf "  %-28s %6.3f s to %6.3f s: %4.1f times; %3.0f MB to %3.0f MB: %.2f times\n", title,
      time, more_time, more_time / time, memory, more_memory, more_memory / memory }'
}
