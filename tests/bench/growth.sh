#!/usr/bin/env bash
# Peak memory on a trace in which processes come and go and every string is new, beside that for a
# trace of a tenth the length.
#
# The awk and D programs are in single quotes on purpose, and the queries are called by name.
# shellcheck disable=SC2016,SC2317
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"
# shellcheck source=tests/bench/recordings.sh
source "$here/recordings.sh"

# Each open is of a header, so all are counted.
on_open() {
  if [[ $format == strace ]]; then
    query "syscall::openat:entry /strstr(copyinstr(arg1), \".h\") != NULL/ $1"
  else
    query "event:::open /strstr(args->path, \".h\") != NULL/ $1"
  fi 2>/dev/null
}
count_opens() { on_open '{ @[execname] = count(); } END { printa("%s %@d\n", @); }'; }
# shellcheck disable=SC2002 # a redirection would be no pipe
count_opens_piped() { cat "$input" | input=- count_opens; }
count_opens_by_mawk() { mawk '/\.h/ { count++ } END { print "cc", count }' "$input"; }
follow_threads() { on_open '{ self->opened++; @ = max(self->opened); }'; }

# growth TITLE QUERY
growth() {
  result "$format, 5 million events: $1" MB "$(input=$large peak_memory "$2")" \
    "a tenth of them" "$(input=$small peak_memory "$2")"
}

for format in jsonl csv strace perf_script ftrace; do
  small=churn.$format
  large=tenfold_churn.$format
  keep "$small" mawk -v format="$format" -v events=500000 -f "$here/endless_build.awk"
  keep "$large" mawk -v format="$format" -v events=5000000 -f "$here/endless_build.awk"
  input=$large agree count_opens_by_mawk count_opens count_opens_piped
  growth count count_opens
  growth "count, piped" count_opens_piped
  growth "with self->" follow_threads
done
