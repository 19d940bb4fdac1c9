// run: dtq -qr ../../traces/glog.log --time-zone UTC -n 'event::: { printf("%Y|%s|%d|%s:%d|%s\n", walltimestamp, args->level, tid, args->file, args->line, args->message); }'
// The header of a file that was joined to it is of another year.
// run: { cat ../../traces/glog.log; sed s/2024/2025/ ../../traces/glog.log; } | dtq -qr - -n 'event::: { @ = count(); }'
// stdout: 2024 Feb 28 23:59:59|INFO|4242|main.cc:12|Listening, on port 80
// stdout: 2024 Mar  1 00:00:00|WARNING|4243|cache.cc:301|Evicting:
// stdout: a
// stdout:
// stdout: b
// stdout: 2024 Mar  1 00:00:01|FATAL|4242|main.cc:40|Check failed: size > 0
// stdout:     @     0x55d0c0 main
// stdout:
// stdout:
// stdout:                 6
// stderr: dtq: a glog header is of the year 2025, but dates without one count from 2024
