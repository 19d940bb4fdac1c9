#!/usr/bin/env bash
# What more threads gain, and what more input costs, on perf.data and .dtq files.
#
# The awk, D and SQL programs are in single quotes on purpose, and the queries are called by name.
# shellcheck disable=SC2016,SC2317
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"
# shellcheck source=tests/bench/recordings.sh
source "$here/recordings.sh"

record_load load "$turns"
record_load tenfold $((10 * turns))
convert load
convert tenfold

printf '\nWall time with one thread and with all\n'
for input in load.dtq tenfold.dtq load.data tenfold.data; do
  speedup "Count, $input" count_dtq
  speedup "Latency histogram, $input" latency_dtq
done

printf '\nCPU time and peak memory at ten times the input\n'
for format in data dtq; do
  growth "Count, .$format" count_dtq load.$format tenfold.$format
  growth "Latency histogram, .$format" latency_dtq load.$format tenfold.$format
done
