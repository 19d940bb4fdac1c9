#!/usr/bin/env bash
# A large pprof profile beside `go tool pprof`.
#
# The awk programs are in single quotes on purpose, and the queries are called by name.
# shellcheck disable=SC2016,SC2317
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"
PATH=$PATH:$build/go/bin

top_dtq() { "$dtq" -r "$input" -s profile cutoff=0 --format csv 2>/dev/null; }
tidy_top_dtq() { mawk -F '[,`]' 'NR > 1 && NF == 5 { print $5, $2 }'; }

top_pprof() { "$pprof" -top -symbolize=none -nodefraction=0 "$input"; }
tidy_top_pprof() { mawk '$2 ~ /[0-9]%$/ && $1 > 0 { print $NF, $1 }'; }

graph_dtq() { "$dtq" -r "$input" -s profile mode=stack; }
graph_pprof() { "$pprof" -tree -symbolize=none "$input"; }

if skip_unless go "pprof"; then
  # Go builds the tool when it is first used, and this gives the program itself.
  pprof=$(go tool -n pprof)
  input=large.pprof
  if [[ ! -s $input ]]; then
    "$build/tests/make_trace" folded 550 | "$dtq" -r - --format pprof -o "$input" \
      -qn 'event:::sample { @[ustack()] = sum(args->samples); }'
  fi
  agree top_dtq top_pprof
  compare "pprof: functions" cpu top_dtq "go tool pprof -top" top_pprof
  compare "pprof: callers and callees" cpu graph_dtq "go tool pprof -tree" graph_pprof
fi
