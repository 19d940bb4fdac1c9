// run: times() { printf 'event,ts\n'; printf 'a,"%s"\n' "$@"; }
// run: show() { dtq -qr - "$@" -n 'event::: { printf("%Y\n", walltimestamp); }'; }
// A date names its zone in full, or by an abbreviation.
// run: times '2024-01-05 12:00 Europe/Paris' '2024-02-05T12:00:00[Asia/Kolkata]' 'Tue Mar  5 12:00:00 EST 2024' '2024-07-05 12:00:00 EST' '2024-08-05 12:00:00 CEST' | show
// An abbreviation with several meanings needs the flag.
// run: times '2024-01-05 12:00:00 CST' | show
// run: times '2024-01-05 12:00:00 CST' '2024-07-05 12:00:00' '2024-08-05 12:00:00Z' | show --time-zone America/Chicago
// The clocks go back at 03:00.
// run: times '2024-10-27 02:40' '2024-10-27 02:55' '2024-10-27 02:05' '2024-10-27 03:00' | show --time-zone Europe/Paris
// run: times '2024-01-05 12:00' | show --time-zone Europe/Atlantis
// stdout: 2024 Jan  5 11:00:00
// stdout: 2024 Feb  5 06:30:00
// stdout: 2024 Mar  5 17:00:00
// stdout: 2024 Jul  5 17:00:00
// stdout: 2024 Aug  5 10:00:00
// stdout:
// stdout: 2024 Jan  5 18:00:00
// stdout: 2024 Jul  5 17:00:00
// stdout: 2024 Aug  5 12:00:00
// stdout:
// stdout: 2024 Oct 27 00:40:00
// stdout: 2024 Oct 27 00:55:00
// stdout: 2024 Oct 27 01:05:00
// stdout: 2024 Oct 27 02:00:00
// stdout:
// stderr: <command line>:1:27: error: this CSV file does not hold timestamps
// stderr:     1 | event::: { printf("%Y\n", walltimestamp); }
// stderr:       |                           ^~~~~~~~~~~~~
// stderr:       = `2024-01-05 12:00:00 CST` in the column `ts` does not settle its zone; give that as in `--time-zone America/Chicago`
// stderr: dtq: standard input: some times came twice, as the clocks went back; each is taken to be the one that is nearer to the record before it
// stderr: dtq: error: --time-zone takes a name from /usr/share/zoneinfo, which the package tzdata fills, such as Europe/Paris or localtime, not `Europe/Atlantis`
// stderr: dtq: `dtq --help` lists the flags
// status: 2
