// The new run is twice as long, and has another pid in the name of its JIT-compiled module.
// run: for format in text markdown csv; do dtq diff -s profile old.perf_script new.perf_script --format $format; done
// run: dtq diff -s profile old.perf_script new.perf_script --format json | sed -n 2p
// run: dtq diff -s profile old.perf_script old.perf_script --changed
// run: dtq diff -n 'profile-* /arg0 == 0/ { @[ufunc(arg1)] = count(); }' old.perf_script new.perf_script | grep lookup
// run: dtq diff -s profile old.perf_script new.perf_script --format svg | sed -n '/class="graph"/,/^<.svg>/p' | sed 's/<rect[^>]*fill=/ /; s/ height="16"//'
// run: dtq diff -s profile old.perf_script new.perf_script --format svg --changed
// run: dtq diff -s profile old.perf_script new.perf_script --format pprof
// stdout: profile.SHARE
// stdout:    OLD     NEW  CHANGE  OLD SAMPLES  NEW SAMPLES  FUNCTION
// stdout: 50.00%  20.00%  -30.00            5            4  "app`parse"
// stdout:      -  25.00%  +25.00            -            5  "app`compress"
// stdout: 20.00%  35.00%  +15.00            2            7  "perf-PID.map`lookup"
// stdout: 10.00%       -  -10.00            1            -  "app`log"
// stdout: 20.00%  20.00%                    2            4  "vmlinux`copy"
// stdout:
// stdout: ` profile.SHARE `
// stdout:
// stdout: | FUNCTION | OLD | NEW | CHANGE | OLD SAMPLES | NEW SAMPLES |
// stdout: | --- | ---: | ---: | ---: | ---: | ---: |
// stdout: | `` app`parse `` | 50.00% | 20.00% | -30.00 | 5 | 4 |
// stdout: | `` app`compress `` | - | 25.00% | +25.00 | - | 5 |
// stdout: | `` perf-PID.map`lookup `` | 20.00% | 35.00% | +15.00 | 2 | 7 |
// stdout: | `` app`log `` | 10.00% | - | -10.00 | 1 | - |
// stdout: | `` vmlinux`copy `` | 20.00% | 20.00% |  | 2 | 4 |
// stdout: name,key1,low,high,old,new,change
// stdout: profile.SHARE,app`parse,,,50,20,-30
// stdout: profile.SHARE,app`compress,,,,25,25
// stdout: profile.SHARE,perf-PID.map`lookup,,,20,35,15
// stdout: profile.SHARE,app`log,,,10,,-10
// stdout: profile.SHARE,vmlinux`copy,,,20,20,0
// stdout: profile.SAMPLES,app`compress,,,,5,
// stdout: profile.SAMPLES,perf-PID.map`lookup,,,2,7,5
// stdout: profile.SAMPLES,vmlinux`copy,,,2,4,2
// stdout: profile.SAMPLES,app`log,,,1,,
// stdout: profile.SAMPLES,app`parse,,,5,4,-1
// stdout: {"type":"change","name":"profile.SHARE","function":"column","unit":"percent","key_names":["FUNCTION"],"keys":["app`parse"],"old":50,"new":20}
// stdout:            2            7           +5    +250.0%  "perf-PID.map`lookup"
// stdout: <svg class="graph" x="1%" y="0" width="98%" overflow="visible">
// stdout: <text class="heading" y="22">@stacks: sum, from 10 to 20</text>
// stdout: <text class="remark" y="40">Red frames have gained share and blue ones have lost it, by 30.0 points at full colour. A frame is as wide as the mean of its two shares.</text>
// stdout: <svg class="frame key" x="0.00000%" y="49" width="100.00000%"><title>all
// stdout: old: 10, 100.00%; self 0, 0.00%
// stdout: new: 20, 100.00%; self 0, 0.00%
// stdout: +0.00 points</title> "#e8e8e8"/><text x="3" y="12">all</text></svg>
// stdout: <svg class="frame" x="0.00000%" y="66" width="100.00000%"><title>app`main
// stdout: old: 10, 100.00%; self 0, 0.00%
// stdout: new: 20, 100.00%; self 0, 0.00%
// stdout: +0.00 points</title> "#e8e8e8"/><text x="3" y="12">main</text></svg>
// stdout: <svg class="frame" x="0.00000%" y="83" width="55.00000%"><title>app`parse
// stdout: old: 7, 70.00%; self 5, 50.00%
// stdout: new: 8, 40.00%; self 4, 20.00%
// stdout: -30.00 points</title> "#509bfa"/><text x="3" y="12">parse</text></svg>
// stdout: <svg class="frame" x="0.00000%" y="100" width="20.00000%"><title>vmlinux`copy
// stdout: old: 2, 20.00%; self 2, 20.00%
// stdout: new: 4, 20.00%; self 4, 20.00%
// stdout: +0.00 points</title> "#e8e8e8"/><text x="3" y="12">copy</text></svg>
// stdout: <svg class="frame" x="55.00000%" y="83" width="27.50000%"><title>perf-PID.map`lookup
// stdout: old: 2, 20.00%; self 2, 20.00%
// stdout: new: 7, 35.00%; self 7, 35.00%
// stdout: +15.00 points</title> "#f1a69f"/><text x="3" y="12">lookup</text></svg>
// stdout: <svg class="frame" x="82.50000%" y="83" width="12.50000%"><title>app`compress
// stdout: old: 0, 0.00%; self 0, 0.00%
// stdout: new: 5, 25.00%; self 5, 25.00%
// stdout: +25.00 points</title> "#f77a6d"/><text x="3" y="12">compress</text></svg>
// stdout: <svg class="frame" x="95.00000%" y="83" width="5.00000%"><title>app`log
// stdout: old: 1, 10.00%; self 1, 10.00%
// stdout: new: 0, 0.00%; self 0, 0.00%
// stdout: -10.00 points</title> "#b5ceee"/><text x="3" y="12">log</text></svg>
// stdout: </svg>
// stderr: dtq: nothing has changed
// stderr: dtq: error: a flame graph has all the stacks, so --changed cannot go with --format svg
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: --format takes `text`, `json`, `csv`, `markdown` or `svg`, not `pprof`
// stderr: dtq: `dtq --help` lists the flags
// status: 2
