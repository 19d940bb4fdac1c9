// run: log() { printf '%s host app: text\n' "$@"; }
// run: gaps() { dtq -qr - "$@" -n 'BEGIN { last = timestamp; } event::: { printf("%d ", (timestamp - last) / 3600000000000); last = timestamp; }'; }
// run: dates() { dtq -qr - "$@" -n 'event::: { printf("%Y\n", walltimestamp); }'; }
// No year is guessed.
// run: log 'Mar  2 10:00:00' | dates
// Hours between records need none, even over a new year and a leap day.
// run: log 'Dec 31 23:00:00' 'Jan  1 01:00:00' 'Feb 28 01:00:00' 'Feb 29 01:00:00' 'Mar  1 01:00:00' | gaps
// The length of this log is in doubt, though nothing reads a time.
// run: log 'Feb 28 10:00:00' 'Mar  1 10:00:00' | dtq info -r - 2>&1 | grep -c 'leap day'
// A straggler is of the old year, and a long silence is no step back.
// run: log 'Dec 31 23:59:58' 'Jan  1 00:00:00' 'Dec 31 23:59:59' 'Jan  1 00:00:01' 'Sep  1 00:00:00' | dates --year 2023 --time-zone UTC
// A clock that is wrong for a while leaves the year as it was.
// run: log 'Jun  5 10:00:00' 'Jan  1 00:00:00' 'Jun  5 10:01:00' | dates --year 2023 --time-zone UTC
// A date with a year gives it to those that follow.
// run: log '2022-07-01T10:00:00Z' 'Jul  2 10:00:00' | dates --time-zone Europe/Paris
// run: log 'Feb 28 10:00:00' 'Feb 29 10:00:00' | dates --year 2023 --time-zone UTC
// In a table, such dates are times only with the flag.
// run: printf 'time,n\nMar  2 10:00:00,1\n' | dates
// run: printf 'time,n\nMar  2 10:00:00,1\n' | dates --year 2021 --time-zone UTC
// run: log 'Mar  2 10:00:00' | dates --year 24
// stdout: 0 2 1392 24 24 $
// stdout: 1
// stdout: 2023 Dec 31 23:59:58
// stdout: 2023 Dec 31 23:59:59
// stdout: 2024 Jan  1 00:00:00
// stdout: 2024 Jan  1 00:00:01
// stdout: 2024 Sep  1 00:00:00
// stdout:
// stdout: 2023 Jun  5 10:00:00
// stdout: 2023 Jun  5 10:01:00
// stdout: 2024 Jan  1 00:00:00
// stdout:
// stdout: 2022 Jul  1 10:00:00
// stdout: 2022 Jul  2 08:00:00
// stdout:
// stdout: 2023 Feb 28 10:00:00
// stdout:
// stdout: 2021 Mar  2 10:00:00
// stdout:
// stderr: <command line>:1:27: error: this syslog file does not hold the date and time of day
// stderr:     1 | event::: { printf("%Y\n", walltimestamp); }
// stderr:       |                           ^~~~~~~~~~~~~
// stderr:       = its dates have no year; give that of the first, as in `--year 2024`
// stderr: dtq: standard input: its dates have no year, so times allow for no change of the clocks, and for a leap day only if a record has it; --year gives the year
// stderr: dtq: standard input: a date without a year is taken to be from three months before the one above it to eight months after, which puts some in another year
// stderr: dtq: standard input: a date without a year is taken to be from three months before the one above it to eight months after, which puts some in another year
// stderr: dtq: standard input: a date without a year is taken to be from three months before the one above it to eight months after, which puts some in another year
// stderr: dtq: warning: standard input: line 2 (`Feb 29 10:00:00`): a date that its year does not have, or that is not spelt like the others; 1 record skipped
// stderr: <command line>:1:27: error: this CSV file does not hold timestamps
// stderr:     1 | event::: { printf("%Y\n", walltimestamp); }
// stderr:       |                           ^~~~~~~~~~~~~
// stderr:       = `Mar  2 10:00:00` in the column `time` has no year; give that of the first date, as in `--year 2024`
// stderr: dtq: error: --year takes a year from 1970 to 2261, not `24`
// stderr: dtq: `dtq --help` lists the flags
// status: 2
