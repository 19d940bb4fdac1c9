#pragma D parameter tables 1 "With 0, as the script was before it had tables"
syscall:::entry { self->start = timestamp; }
int64_t time[string];
syscall::write:return, syscall::fsync:return { @calls[probefunc] = count(); time[probefunc] += timestamp - self->start; }
syscall::write:entry /$tables && arg2 < 200/ { row("writes", "NAME", execname, "FD", as_key(arg0)); }
syscall::write:entry /$tables && arg2 > 50/ { row("large", "NAME", execname, "SIZE", as_size(arg2)); }
END /$tables/ {
	for (this->call : @calls) {
		row("calls", "CALL", this->call, "TOTAL", as_duration(time[this->call]),
		    "OF ALL", as_percent(aggval(@calls[this->call]), aggsum(@calls)));
	}
}
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$here"/../checks/*.strace "$here"/baseline.d .
// run: check() { dtq check -q -s baseline.d --baseline file "$@" 2>&1 >/dev/null; echo "status $?"; }
// run: printf 'dtq baseline 1\n@calls: count\n@calls["write"] = 2\n' > file
// run: check -r old.strace; check -r new.strace
// run: check -r old.strace --update-baseline; cat file; check -r old.strace
// run: check -r new.strace --tolerance @calls=any
// run: check -r new.strace --tolerance any --tolerance 'large.*=+0' --tolerance 'calls.OF ALL=20.5'
// run: check -r new.strace --tolerance calls.TOTL=1ms
// run: check -r old.strace tables=0
// run: for format in text markdown csv; do dtq diff -s baseline.d old.strace new.strace --changed --format $format; done
// run: dtq diff -s baseline.d old.strace new.strace --changed --format json | grep TOTAL
// stdout: dtq: file holds only aggregations; --update-baseline adds the script's tables
// stdout: dtq: passed 2 checks
// stdout: status 0
// stdout: FAILED: file: @calls differs from the baseline: 1 grew, 1 appeared
// stdout:   | @calls["write"] grew from 2 to 5 (+3, +150.0%)
// stdout:   | @calls["fsync"] appeared: it is 1
// stdout: dtq: file holds only aggregations; --update-baseline adds the script's tables
// stdout: dtq: failed 1 of 2 checks (status 3)
// stdout: status 3
// stdout: dtq: file has been updated
// stdout: dtq: passed 1 check
// stdout: status 0
// stdout: dtq baseline 3
// stdout: source "strace log"
// stdout:
// stdout: @calls: count
// stdout: @calls["write"] = 2
// stdout:
// stdout: "calls.OF ALL": column
// stdout: "calls.OF ALL"["write"] = 100
// stdout:
// stdout: calls.TOTAL: column
// stdout: calls.TOTAL["write"] = 40000
// stdout:
// stdout: large.SIZE: column
// stdout: large.SIZE["app"] = 4096
// stdout: large.SIZE["app", "#2"] = 100
// stdout:
// stdout: "writes.(rows)": count
// stdout: "writes.(rows)"["app", 3] = 1
// stdout: dtq: passed 6 checks
// stdout: status 0
// stdout: FAILED: file: "calls.OF ALL" differs from the baseline: 1 shrank, 1 appeared
// stdout:   | "calls.OF ALL"["write"] shrank from 100.00% to 83.33% (-16.67%, -16.7%)
// stdout:   | "calls.OF ALL"["fsync"] appeared: it is 16.67%
// stdout: FAILED: file: calls.TOTAL differs from the baseline: 1 grew, 1 appeared
// stdout:   | calls.TOTAL["fsync"] appeared: it is 30.0ms
// stdout:   | calls.TOTAL["write"] grew from 40.0us to 100us (+60.0us, +150.0%)
// stdout: FAILED: file: large.SIZE differs from the baseline: 1 shrank, 1 went away
// stdout:   | large.SIZE["app"] shrank from 4.00KiB to 100B (-3.90KiB, -97.6%)
// stdout:   | large.SIZE["app", "#2"] went away: it was 100B
// stdout: FAILED: file: "writes.(rows)" differs from the baseline: 1 grew
// stdout:   | "writes.(rows)"["app", 3] grew from 1 to 5 (+4, +400.0%)
// stdout: dtq: failed 4 of 5 checks (status 3)
// stdout: status 3
// stdout: FAILED: file: "calls.OF ALL" differs from the baseline: 1 appeared
// stdout:   | "calls.OF ALL"["fsync"] appeared: it is 16.67%
// stdout: dtq: failed 1 of 3 checks (status 3)
// stdout: status 3
// stdout: FAILED: --tolerance names calls.TOTL, which the script does not have; did you mean `calls.TOTAL`?
// stdout: dtq: failed 1 of 1 check (status 1)
// stdout: status 1
// stdout: FAILED: file: "calls.OF ALL" went away: the script does not have it
// stdout: FAILED: file: calls.TOTAL went away: the script does not have it
// stdout: FAILED: file: large.SIZE went away: the script does not have it
// stdout: FAILED: file: "writes.(rows)" went away: the script does not have it
// stdout: dtq: failed 4 of 6 checks (status 3)
// stdout: status 3
// stdout: calls.OF ALL
// stdout:          OLD          NEW       CHANGE             CALL
// stdout:      100.00%       83.33%      -16.67%     -16.7%  "write"
// stdout:            -       16.67%                appeared  "fsync"
// stdout:
// stdout: calls.TOTAL
// stdout:          OLD          NEW       CHANGE             CALL
// stdout:            -       30.0ms                appeared  "fsync"
// stdout:       40.0us        100us      +60.0us    +150.0%  "write"
// stdout:
// stdout: large.SIZE
// stdout:          OLD          NEW       CHANGE             NAME
// stdout:      4.00KiB         100B     -3.90KiB     -97.6%  "app"
// stdout:         100B            -               went away  "app", "#2"
// stdout:
// stdout: writes.(rows)
// stdout:          OLD          NEW       CHANGE             NAME, FD
// stdout:            1            5           +4    +400.0%  "app", 3
// stdout:
// stdout: @calls: count
// stdout:          OLD          NEW       CHANGE             KEYS
// stdout:            2            5           +3    +150.0%  "write"
// stdout:            -            1           +1   appeared  "fsync"
// stdout:
// stdout: ` calls.OF ALL `
// stdout:
// stdout: | CALL | old | new | change |  |
// stdout: | --- | ---: | ---: | ---: | ---: |
// stdout: | `write` | 100.00% | 83.33% | -16.67% | -16.7% |
// stdout: | `fsync` | - | 16.67% |  | appeared |
// stdout:
// stdout: ` calls.TOTAL `
// stdout:
// stdout: | CALL | old | new | change |  |
// stdout: | --- | ---: | ---: | ---: | ---: |
// stdout: | `fsync` | - | 30.0ms |  | appeared |
// stdout: | `write` | 40.0us | 100us | +60.0us | +150.0% |
// stdout:
// stdout: ` large.SIZE `
// stdout:
// stdout: | NAME | key 2 | old | new | change |  |
// stdout: | --- | --- | ---: | ---: | ---: | ---: |
// stdout: | `app` |  | 4.00KiB | 100B | -3.90KiB | -97.6% |
// stdout: | `app` | `#2` | 100B | - |  | went away |
// stdout:
// stdout: ` writes.(rows) `
// stdout:
// stdout: | NAME | FD | old | new | change |  |
// stdout: | --- | ---: | ---: | ---: | ---: | ---: |
// stdout: | `app` | 3 | 1 | 5 | +4 | +400.0% |
// stdout:
// stdout: ` @calls: count `
// stdout:
// stdout: | key | old | new | change |  |
// stdout: | --- | ---: | ---: | ---: | ---: |
// stdout: | `write` | 2 | 5 | +3 | +150.0% |
// stdout: | `fsync` | - | 1 | +1 | appeared |
// stdout: name,key1,key2,low,high,old,new,change
// stdout: calls.OF ALL,write,,,,100,83.33333333333333,-16.66666666666667
// stdout: calls.OF ALL,fsync,,,,,16.666666666666668,
// stdout: calls.TOTAL,fsync,,,,,30000000,
// stdout: calls.TOTAL,write,,,,40000,100000,60000
// stdout: large.SIZE,app,,,,4096,100,-3996
// stdout: large.SIZE,app,#2,,,100,,
// stdout: writes.(rows),app,3,,,1,5,4
// stdout: calls,write,,,,2,5,3
// stdout: calls,fsync,,,,,1,1
// stdout: {"type":"change","name":"calls.TOTAL","function":"column","unit":"ns","key_names":["CALL"],"keys":["fsync"],"old":null,"new":30000000}
// stdout: {"type":"change","name":"calls.TOTAL","function":"column","unit":"ns","key_names":["CALL"],"keys":["write"],"old":40000,"new":100000}
