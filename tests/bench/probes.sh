#!/usr/bin/env bash
# The cost of a probe of <dtq/probe.h> to the thread that fires it, beside that of an LTTng-UST
# tracepoint in the same loop. docs/performance.md describes the method.
#
# The awk programs are in single quotes on purpose, and the runs are called by name.
# shellcheck disable=SC2016,SC2317
source_file=$(realpath "$(dirname "$0")/../programs/shop_cost.c")
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"

# Few enough for either tracer's buffers, so that none is lost however busy the machine is.
events=1500000
turns=500000000
ours=$build/tests/programs/shop_cost

cat >shop_tracepoint.h <<'END'
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER shop
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "shop_tracepoint.h"
#if !defined(PROBE) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define PROBE(id, price) lttng_ust_tracepoint(shop, sold, id, price)
#include <lttng/tracepoint.h>
LTTNG_UST_TRACEPOINT_EVENT(shop, sold, LTTNG_UST_TP_ARGS(long, id, long, price),
    LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(long, id, id)
                        lttng_ust_field_integer(long, price, price)))
#endif
#include <lttng/tracepoint-event.h>
END
clang-19 -O2 -I. -DLTTNG_UST_TRACEPOINT_CREATE_PROBES -DLTTNG_UST_TRACEPOINT_DEFINE \
  -include shop_tracepoint.h "$source_file" -llttng-ust -ldl -o lttng_cost

# LTTng's daemon gets folders that no other process sees, so it meets no other program.
mount -t tmpfs tmpfs /run
mount -t tmpfs tmpfs /dev/shm
export LTTNG_HOME=/run
# On a busy machine a program would stop waiting for the daemon, and run untraced.
export LTTNG_UST_REGISTER_TIMEOUT=60000
lttng-sessiond --no-kernel --quiet &
daemon=$!
trap 'kill "$daemon"; wait' EXIT
for ((try = 0; try < 100; try++)); do
  lttng --no-sessiond list >/dev/null 2>&1 && break
  sleep 0.1
done

# require_all_events TRACE PROBE. A lost event would make a tracer look cheaper than it is.
require_all_events() {
  local counted
  counted=$("$dtq" -q -r "$1" -n "$2"' { @ = count(); } END { printa("%@d", @); }')
  if [[ $counted != "$events" ]]; then
    echo "bench: $1 holds $counted of $events events" >&2
    exit 1
  fi
  rm -r "$1"
}

empty_loop() { "$ours" $turns empty; }
dtq_off() { "$ours" $turns; }
lttng_off() { ./lttng_cost $turns; }

dtq_on() {
  "$dtq" record --force -o sold.dtq -qn 'app:shop::sold { self->sum = args->id + args->price; }' \
    -c "$ours $events" | mawk NF
  require_all_events sold.dtq app:shop::sold
}

lttng_on() {
  {
    lttng --no-sessiond create bench --output "$PWD/sold.ctf"
    lttng enable-channel --userspace --subbuf-size 4M --num-subbuf 16 channel
    lttng enable-event --userspace --channel channel shop:sold
    lttng start
  } >/dev/null
  ./lttng_cost $events
  lttng destroy >/dev/null
  require_all_events sold.ctf event:::sold
}

# The runs take turns, so that a busy spell of the machine falls on both.
kinds=(empty_loop dtq_off lttng_off dtq_on lttng_on)
rm -rf sold.ctf "${kinds[@]/%/.ns}"
for ((run = 0; run < runs; run++)); do
  for kind in "${kinds[@]}"; do
    "$kind" >>"$kind.ns"
  done
done

result "A turn of a loop with no probe" ns "$(middle <empty_loop.ns)"
for state in off on; do
  result "A turn of a loop with a probe that is $state" ns "$(middle <dtq_$state.ns)" LTTng-UST \
    "$(middle <lttng_$state.ns)"
done
