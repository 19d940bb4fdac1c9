#!/usr/bin/env bash
# A web server's access log, beside mawk and GoAccess.
#
# The awk and D programs are in single quotes on purpose, and the queries are called by name.
# shellcheck disable=SC2016,SC2317
# shellcheck source=tests/bench/measure.sh
source "$(dirname "$0")/measure.sh"

# make_log LINES: the combined format, at 50 requests a second, with a few paths taking most.
make_log() {
  mawk -v lines="$1" 'BEGIN {
    srand(1)
    agents = split("curl/8.5.0|Mozilla/5.0 (X11; Linux x86_64; rv:123.0) Gecko/20100101 " \
      "Firefox/123.0|Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like " \
      "Gecko) Chrome/122.0.0.0 Safari/537.36", agent, "|")
    statuses = split("200 200 200 200 200 200 200 304 304 301 404 500", status)
    for (line = 0; line < lines; line++) {
      time = int(line / 50)
      query = rand() < 0.3 ? "?page=" int(rand() * 20) : ""
      printf "10.0.%d.%d - - [%02d/Mar/2024:%02d:%02d:%02d +0000] ", rand() * 40, rand() * 250,
        1 + time / 86400, time / 3600 % 24, time / 60 % 60, time % 60
      printf "\"%s /shop/items/%d%s HTTP/1.1\" %d %d \"https://example.com/shop\" \"%s\"\n",
        rand() < 0.9 ? "GET" : "POST", 5000 ^ rand(), query, status[1 + int(rand() * statuses)],
        rand() * 50000, agent[1 + int(rand() * agents)]
    }
  }'
}

statuses_dtq() {
  "$dtq" -qr "$input" -j "${jobs-$(nproc)}" -n 'event::: { @[args->status] = count(); }
    END { printa("%d %@d\n", @); }'
}
statuses_mawk() { mawk '{ n[$9]++ } END { for (status in n) print status, n[status] }' "$input"; }

report_dtq() { "$dtq" -r "$input" -s http_summary --format csv 2>/dev/null; }
tidy_report_dtq() { mawk -F, '$1 == "requests" { print $2, $3 }'; }

# Only the panels that http_summary has too.
report_goaccess() {
  local panel ignored=()
  for panel in REQUESTS_STATIC NOT_FOUND HOSTS OS BROWSERS VIRTUAL_HOSTS REFERRERS \
    REFERRING_SITES KEYPHRASES REMOTE_USER CACHE_STATUS GEO_LOCATION MIME_TYPE TLS_TYPE; do
    ignored+=("--ignore-panel=$panel")
  done
  goaccess "$input" --no-global-config --no-progress --log-format=COMBINED --no-query-string \
    "${ignored[@]}" -o csv </dev/null
}
tidy_report_goaccess() {
  tr -d '"\r' | mawk -F, '{ value[$NF] = $(NF - 1) }
    END { print value["total_requests"], value["bandwidth"] }'
}

[[ -s access.log ]] || make_log 500000 >access.log
[[ -s access_short.log ]] || make_log 100000 >access_short.log
input=access.log

agree statuses_dtq statuses_mawk
compare "Requests by status" cpu statuses_dtq mawk statuses_mawk
if skip_unless goaccess "http_summary"; then
  agree report_dtq report_goaccess
  compare "http_summary" cpu report_dtq GoAccess report_goaccess
fi
printf '\nOn all cores\n'
speedup "Requests by status" statuses_dtq
printf '\nA log five times as long\n'
growth "Requests by status" statuses_dtq access_short.log access.log
growth "http_summary" report_dtq access_short.log access.log
