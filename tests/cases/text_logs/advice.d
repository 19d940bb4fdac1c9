// run: read_it() { dtq -qr - -n 'event::: { @ = count(); }'; }
// The log begins late, and a line above it is like one of another kind.
// run: { seq -f '+ echo %g done' 600; echo 'a=1 b=2'; seq -f 'I0302 10:00:00.000000 1 a.go:%g] text' 20; } | read_it
// run: printf '{\n"program": "a",\n"ticks": [1, 2]\n}\n' | read_it
// run: printf '\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0' | read_it
// run: printf 'heap profile: 1: 16 [1: 16] @ heap/1048576\n1: 16 [1: 16] @ 0x1 0x2\n' | read_it
// run: printf '%s\n' '--- contentionz 1 ---' 'cycles/second = 1000' | read_it
// stderr: dtq: error: standard input is in no format that dtq reads. Its first line is `+ echo 1 done`. `--read-as glog` reads those of its lines that have that format
// stderr: dtq: error: standard input is in no format that dtq reads. It is a JSON document of an unknown kind. If an array in it holds records, `jq -c '.NAME[]'` writes them as JSON Lines
// stderr: dtq: error: standard input is in no format that dtq reads. It is a profile in one of pprof's old formats; convert it with `pprof -proto PROGRAM FILE > FILE.pb.gz`
// stderr: dtq: error: standard input is in no format that dtq reads. It is a profile in one of pprof's old formats; convert it with `pprof -proto PROGRAM FILE > FILE.pb.gz`
// stderr: dtq: error: standard input is in no format that dtq reads. It is a profile in one of pprof's old formats; convert it with `pprof -proto PROGRAM FILE > FILE.pb.gz`
// status: 1
