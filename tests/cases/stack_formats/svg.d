// Frames are placed from the widest, and have their figures with and without their callees.
profile-* { @waited_us[ustack(), stack()] = sum(1500); }
// run: drawn() { sed -n '/class="graph"/,/<script>/p' | sed 's/<rect[^>]*>//; s/ height="16"//; $d'; }
// run: dtq -qs svg.d -r old.perf_script --format svg | drawn
// run: dtq -qn 'BEGIN { @a["x"] = sum(2); @a["y"] = sum(-1); @b["<&>"] = avg(0.5); exit(0); }' --format svg | drawn
// run: dtq -qn 'profile-* /pid == 0/ { @ = count(); }' -r old.perf_script --format svg | grep '<text'
// run: dtq -qn BEGIN -r old.perf_script --format svg
// stdout: <svg class="graph" x="1%" y="0" width="98%" overflow="visible">
// stdout: <text class="heading" y="22">@waited_us: sum, 15.0ms (15000000 ns) in all</text>
// stdout: <svg class="frame key" x="0.00000%" y="32" width="100.00000%"><title>all
// stdout: 15.0ms (15000000 ns), 100.00%; self 0, 0.00%</title><text x="3" y="12">all</text></svg>
// stdout: <svg class="frame" x="0.00000%" y="49" width="100.00000%"><title>app`main
// stdout: 15.0ms (15000000 ns), 100.00%; self 0, 0.00%</title><text x="3" y="12">main</text></svg>
// stdout: <svg class="frame" x="0.00000%" y="66" width="70.00000%"><title>app`parse
// stdout: 10.5ms (10500000 ns), 70.00%; self 7.50ms (7500000 ns), 50.00%</title><text x="3" y="12">parse</text></svg>
// stdout: <svg class="frame" x="0.00000%" y="83" width="20.00000%"><title>vmlinux`copy
// stdout: 3.00ms (3000000 ns), 20.00%; self 3.00ms (3000000 ns), 20.00%</title><text x="3" y="12">copy</text></svg>
// stdout: <svg class="frame" x="70.00000%" y="66" width="20.00000%"><title>perf-100.map`lookup
// stdout: 3.00ms (3000000 ns), 20.00%; self 3.00ms (3000000 ns), 20.00%</title><text x="3" y="12">lookup</text></svg>
// stdout: <svg class="frame" x="90.00000%" y="66" width="10.00000%"><title>app`log
// stdout: 1.50ms (1500000 ns), 10.00%; self 1.50ms (1500000 ns), 10.00%</title><text x="3" y="12">log</text></svg>
// stdout: </svg>
// stdout: <svg class="graph" x="1%" y="0" width="98%" overflow="visible">
// stdout: <text class="heading" y="22">@a: sum, 2 in all</text>
// stdout: <svg class="frame key" x="0.00000%" y="32" width="100.00000%"><title>all
// stdout: 2, 100.00%; self 0, 0.00%</title><text x="3" y="12">all</text></svg>
// stdout: <svg class="frame" x="0.00000%" y="49" width="100.00000%"><title>x
// stdout: 2, 100.00%; self 2, 100.00%</title><text x="3" y="12">x</text></svg>
// stdout: </svg>
// stdout: <svg class="graph" x="1%" y="83" width="98%" overflow="visible">
// stdout: <text class="heading" y="22">@b: avg, 0.5 in all</text>
// stdout: <svg class="frame key" x="0.00000%" y="32" width="100.00000%"><title>all
// stdout: 0.5, 100.00%; self 0, 0.00%</title><text x="3" y="12">all</text></svg>
// stdout: <svg class="frame" x="0.00000%" y="49" width="100.00000%"><title>&lt;&amp;&gt;
// stdout: 0.5, 100.00%; self 0.5, 100.00%</title><text x="3" y="12">&lt;&amp;&gt;</text></svg>
// stdout: </svg>
// stdout: <text class="heading" x="1%" y="22">The script found no stacks.</text>
// stderr: dtq: warning: @a has 1 negative value, which a flame graph cannot show; --format pprof can
// stderr: dtq: error: --format svg needs an aggregation, such as `@[ustack()] = count()`
// status: 1
