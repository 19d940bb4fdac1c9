#!/usr/bin/env bash
# Draws 5 million events with `dtq view`, and opens the page in Chromium.
# shellcheck disable=SC2317
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"
# shellcheck source=tests/bench/recordings.sh
source "$here/recordings.sh"

record_load load "$turns"

draw() { "$dtq" view load.data -o load.html 2>/dev/null; }

printf '\nA page of 5 million events\n'
printf '  %-26s %7.3f s\n' "CPU time to make it" "$(median cpu draw)"
printf '  %-26s %7.1f MB\n' "Peak memory" "$(peak_memory draw)"
printf '  %-26s %7.1f MB\n' Size "$(stat -c %s load.html | mawk '{ print $1 / 1e6 }')"
if skip_unless chromium "Time to open it"; then
  for ((run = 0; run < runs; run++)); do node "$here/../browser/time_page.mjs" load.html; done >page_times
  printf '  %-26s %7.3f s\n' "Time to open it" "$(cut -f 1 page_times | middle)"
  printf '  %-26s %7.0f\n' "Frames a second, panning" "$(cut -f 2 page_times | middle)"
fi

"$dtq" view --samples 997 --stacks -- "$build/tests/io_threads" 2000 . 2>messages
printf '\nEvents lost by a live page with a stack at each call: %d\n' \
  "$(mawk '/events? lost/ { lost += $(NF - 2) } END { print lost + 0 }' messages)"
