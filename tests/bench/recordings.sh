# The recordings of a threaded I/O load.
# shellcheck shell=bash disable=SC2154

# record_load SIZE [PERF'S FLAG]...: writes a perf.data file to standard output. A size of 300 gives
# about 5 million events. At real-time priority, perf loses none.
record_load() {
  local priority=()
  if chrt -f 1 true 2>/dev/null; then
    priority=(-r 1)
  fi
  perf record -q "${priority[@]}" -m 8M -e raw_syscalls:sys_enter,raw_syscalls:sys_exit "${@:2}" \
    -o partial.data "$build/tests/io_threads" $(($1 * 1500)) . >&2
  cat partial.data
  rm partial.data
}

# keep FILE COMMAND...: makes the file from the command's output, unless an earlier run has.
keep() {
  if [[ ! -f $1 ]]; then
    echo "Making $1..." >&2
    "${@:2}" >partial
    mv partial "$1"
  fi
}

# query SCRIPT, over $input.
query() { "$dtq" -q -r "${input-300.perf.data}" -n "$1"; }
