// Only a run that can be trusted is written, and only over a baseline.
syscall:::entry { @calls = count(); }
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$here"/*.strace "$here"/baseline_update.d .
// run: check() { dtq check -q -s baseline_update.d "$@" 2>&1 >/dev/null | grep -v '^dtq: warning'; }
// run: check -r old.strace --baseline file --update-baseline; chmod 640 file; ln -s file link
// run: head -c 250 new.strace | check -r - --baseline file --update-baseline; tail -1 file
// run: check -r new.strace --baseline link --update-baseline; tail -1 file; stat -c '%a %F' file link
// run: check -r old.strace --baseline new.strace --update-baseline
// run: check -r old.strace --baseline absent/file --update-baseline
// run: check -r old.strace --junit ./old.strace
// run: check -r old.strace --baseline ''
// run: check -r old.strace --baseline file -n 'tick-2ms { printa(@calls); clear(@calls); }'
// run: ls -A | grep -v strace
// stdout: dtq: file has been updated
// stdout: dtq: passed 1 check
// stdout: FAILED: the trace is damaged or incomplete; give `--allow damaged-input` if that is expected
// stdout:   | standard input: line 4: the log ends in the middle of a record; 1 record skipped
// stdout: dtq: file was not updated, since this run cannot serve as a baseline
// stdout: dtq: failed 1 of 1 check (status 4)
// stdout: @calls = 7
// stdout: dtq: link has been updated
// stdout: dtq: passed 1 check
// stdout: @calls = 11
// stdout: 640 regular file
// stdout: 777 symbolic link
// stdout: FAILED: new.strace is no baseline, so it is not replaced
// stdout: dtq: failed 1 of 1 check (status 1)
// stdout: FAILED: cannot write to absent/file: No such file or directory
// stdout: dtq: failed 1 of 1 check (status 1)
// stdout: dtq: error: ./old.strace is named twice, and would be overwritten
// stdout: dtq: `dtq --help` lists the flags
// stdout: dtq: error: a file's name is needed here, not ``
// stdout: dtq: `dtq --help` lists the flags
// stdout: FAILED: @calls is reset during the run, so it has no total for a baseline; `--tolerance @calls=any` leaves it out
// stdout: dtq: failed 1 of 2 checks (status 1)
// stdout: baseline_update.d
// stdout: file
// stdout: link
