// run: log() { printf '%s host app: text\n' "$@"; }
// run: dates() { dtq -qr - --time-zone UTC "$@" -n 'event::: { printf("%Y\n", walltimestamp); }'; }
// A date with a year gives it to those that come shortly before.
// run: log 'Jul  1 10:00:00' '2022-07-02T10:00:00Z' | dates
// run: log 'Dec 31 10:00:00' '2023-01-01T10:00:00Z' | dates
// run: log 'Dec 31 10:00:00' 'Jan  1 10:00:00' '2023-02-01T10:00:00Z' | dates
// After a longer gap it does not, but the records can still be counted.
// run: log 'Feb  8 10:00:00' '2023-11-14T10:00:00Z' | dates
// run: log 'Feb  8 10:00:00' '2023-11-14T10:00:00Z' | dates --year 2022
// run: log 'Feb  8 10:00:00' '2023-11-14T10:00:00Z' | dtq -qr - -n 'event::: { @ = count(); }'
// The first year may come too late to be seen at the start.
// run: late() { log 'Jul  1 10:00:00' | awk '{ for (i = 0; i < 2000; i++) print }'; log '2022-07-01T10:00:01Z'; }
// run: late | dtq -qr - -n 'event::: { @ = count(); }'
// run: late | dtq -qr - -n 'event::: { @ = max(timestamp); }'
// stdout: 2022 Jul  1 10:00:00
// stdout: 2022 Jul  2 10:00:00
// stdout:
// stdout: 2022 Dec 31 10:00:00
// stdout: 2023 Jan  1 10:00:00
// stdout:
// stdout: 2022 Dec 31 10:00:00
// stdout: 2023 Jan  1 10:00:00
// stdout: 2023 Feb  1 10:00:00
// stdout:
// stdout: 2022 Feb  8 10:00:00
// stdout: 2023 Nov 14 10:00:00
// stdout:
// stdout:
// stdout:                 2
// stdout:
// stdout:              2001
// stderr: dtq: standard input: a date without a year is taken to be from three months before the one above it to eight months after, which puts some in another year
// stderr: <command line>:1:27: error: this syslog file does not hold timestamps
// stderr:     1 | event::: { printf("%Y\n", walltimestamp); }
// stderr:       |                           ^~~~~~~~~~~~~
// stderr:       = only some of its dates have a year; give that of the first, as in `--year 2024`
// stderr: dtq: standard input: events fire in the order of the file, since only some of its dates have a year; give that of the first, as in `--year 2024`
// stderr: dtq: error: standard input: line 2001: only some of its dates have a year; give that of the first, as in `--year 2024`
// status: 1
