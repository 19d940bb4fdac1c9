// The export has every call and span, with its duration and its date, and no raw form of a call.
// run: dtq -r ../../traces/io_threads.data -qn 'syscall:::entry { self->t = timestamp; } syscall::write:return { @n = count(); @t = sum(timestamp - self->t); } END { printa("%@d %@d\n", @n, @t); }'
// run: dtq dump --format chrome ../../traces/io_threads.data | dtq -r - -Zqn 'span::write:return, span::sys_e*: { @n = count(); @t = sum(args[0]->duration); } END { printa("%@d %@d\n", @n, @t); }'
// run: dtq -r ../../traces/clang.json -qn 'span:::return { @n = count(); @t = sum(args[0]->duration); @w = max(walltimestamp); } END { printa("%@d %@d %@d\n", @n, @t, @w); }'
// run: dtq dump --format chrome ../../traces/clang.json | dtq -r - -qn 'span:::return { @n = count(); @t = sum(args[0]->duration); @w = max(walltimestamp); } END { printa("%@d %@d %@d\n", @n, @t, @w); }'
// run: dtq dump --format chrome ../../traces/phases.json 2>/dev/null
// stdout: 120 341315
// stdout:
// stdout: 120 341315
// stdout:
// stdout: 41 38158000 1798191586516150000
// stdout:
// stdout: 41 38158000 1798191586516150000
// stdout:
// stdout: {"traceEvents":[
// stdout: {"ph":"M","pid":1,"tid":2,"name":"thread_name","args":{"name":"main"}},
// stdout: {"ph":"M","pid":1,"tid":2,"name":"process_name","args":{"name":"browser"}},
// stdout: {"ph":"i","pid":1,"tid":2,"name":"vsync","cat":"ui","ts":3.000,"s":"t","args":{}},
// stdout: {"ph":"s","pid":1,"tid":2,"name":"post","cat":"flow","ts":4.000,"id":1,"args":{"args[0]->id":"7"}},
// stdout: {"ph":"X","pid":1,"tid":2,"name":"paint","cat":"ui","ts":2.500,"dur":2.250,"args":{"layer.id":4}},
// stdout: {"ph":"X","pid":1,"tid":2,"name":"frame","cat":"ui","ts":0.000,"dur":10.000,"args":{"number":1,"state":"new","at end":{"number":1,"state":"shown"}}},
// stdout: {"ph":"M","pid":1,"tid":1000000000,"name":"thread_name","args":{"name":"network"}},
// stdout: {"ph":"b","pid":1,"tid":2,"name":"fetch","cat":"net","ts":1.000,"id":"0x1","args":{"args[0]->id":"0x1"}},
// stdout: {"ph":"e","pid":1,"tid":2,"name":"fetch","cat":"net","ts":15.000,"id":"0x1"},
// stdout: {"ph":"M","pid":1,"tid":1,"name":"thread_name","args":{"name":"browser"}},
// stdout: {"ph":"M","pid":1,"tid":1,"name":"process_name","args":{"name":"browser"}},
// stdout: {"ph":"C","pid":1,"tid":1,"name":"heap","cat":"","ts":20.000,"args":{"used":1024}}
// stdout: ],
// stdout: "displayTimeUnit":"ns","baseTimeNanoseconds":1700000000000010000,"otherData":{"origin":"10000","losses":[]}}
