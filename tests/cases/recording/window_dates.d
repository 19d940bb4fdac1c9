// --from and --to take dates.
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$here"/window_dates.d .
// run: printf '{"ts":"2026-03-14T23:5%d:00Z","n":%d}\n' 7 7 8 8 9 9 >log; run() { dtq -qs window_dates.d "$@"; }
// run: run -r log --from 2026-03-14T23:58:00Z
// run: run -r log --to '2026-03-15 00:59' --time-zone Europe/Paris
// run: run -r log --from 1s --to 15/03/2026 --date-order dmy
// run: dtq check -qs window_dates.d -r log --save saved --from '2026-03-15 00:59' --time-zone Europe/Paris 2>/dev/null
// run: run -r log --from 03/04/2026
// run: run -r log --from 2026-03-15 --to 2026-03-14
// run: run -r log --from 23:58
// run: echo '{"ts":5,"n":1}' | run -r - --time-unit s --from 2026-03-14 || echo "status $?"
event::: { printf("%d ", args->n); }
// stdout: 8 9 $
// stdout: 7 8 $
// stdout: 8 9 $
// stdout: 9 $
// stdout: status 1
// stderr: dtq: error: dtq cannot tell which time `03/04/2026` is; give `--date-order dmy` or `--date-order mdy`
// stderr: dtq: error: --to must be later than --from
// stderr: dtq: error: --from takes the time since the trace began, such as 1.5s or 200ms, a date such as 2026-03-14T23:58:00Z, or `@` and a time on the trace's clock, not `23:58`
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: a date in --from or --to needs the events' dates, which this JSON log does not hold; its times would have to be dates, or counted from 1970
