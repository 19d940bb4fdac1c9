#!/usr/bin/env bash
# Draws 5 million events with `dtq view`, and opens the page in Chromium.
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"
# shellcheck source=tests/bench/recordings.sh
source "$here/recordings.sh"

keep 300.perf.data record_load 300

"$dtq" view 300.perf.data -o load.html 2>/dev/null
result "A page of 5 million events: its size" MB "$(stat -c %s load.html | mawk '{ print $1 / 1e6 }')"
if skip_unless chromium "Time to open it"; then
  for ((run = 0; run < runs; run++)); do node "$here/../browser/time_page.mjs" load.html; done >page_times
  result "A page of 5 million events: opening it" s "$(cut -f 1 page_times | middle)"
  result "A page of 5 million events: frames while panning" /s "$(cut -f 2 page_times | middle)"
fi

"$dtq" view --samples 997 --stacks -- "$build/tests/io_threads" 2000 . 2>messages
result "A live page with a stack at each call: events lost" '' \
  "$(mawk '/events? lost/ { lost += $(NF - 2) } END { print lost + 0 }' messages)"
