#!/usr/bin/env bash
# What files and lines cost, beside `perf report`, on samples of an optimised C++ program.
#
# The awk programs are in single quotes on purpose, and the queries are called by name.
# shellcheck disable=SC2016,SC2317
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"
skip_unless perf "Files and lines" || exit 0
# Or perf would ask a server for what it lacks.
export DEBUGINFOD_URLS=

if [[ ! -s lines.data ]]; then
  c++ -O2 -g -fno-omit-frame-pointer -x c++ -o word_count - <<'END'
#include <map>
#include <regex>
#include <string>

int main() {
  const std::regex word("[a-f]+[0-9]*|[0-9]{2,}");
  std::map<std::string, int> counts;
  for (unsigned i = 0; i < 300000; ++i) {
    const std::string text = "face" + std::to_string(i % 977) + " of " + std::to_string(i);
    for (std::sregex_iterator at(text.begin(), text.end(), word), end; at != end; ++at) {
      ++counts[at->str()];
    }
  }
  return counts.empty();
}
END
  perf record -q -N -e cpu-clock:u -F 9973 -g -o lines.data ./word_count
fi

hot_dtq() {
  "$dtq" -q -r lines.data -n 'profile-* { @[uline(arg1)] = count(); }' 2>/dev/null
}
hot_perf() { perf report -i lines.data --stdio -n --no-children -g none -s srcline 2>/dev/null; }

stacks_dtq() {
  "$dtq" -r lines.data "$@" --format folded -n 'profile-* { @[ustack()] = count(); }' 2>/dev/null
}
stacks_with_lines() { stacks_dtq -x lines; }
stacks_perf() {
  perf report -i lines.data --stdio --no-children --inline -g folded,0,caller,srcline -s sym \
    2>/dev/null
}

# The two count code without a line differently, so they are compared on the hottest line.
hottest_dtq() { hot_dtq | mawk '$1 ~ /:[0-9]+$/ { sub(".*/", "", $1); last = $1 } END { print last }'; }
hottest_perf() { hot_perf | mawk '$3 ~ /:[1-9][0-9]*$/ && !found++ { print $3 }'; }
agree hottest_dtq hottest_perf

compare "Samples by line" cpu hot_dtq "perf report -s srcline" hot_perf
compare "Stacks with lines and inlined functions" cpu stacks_with_lines \
  "dtq without -x lines" stacks_dtq "perf report -g srcline" stacks_perf
