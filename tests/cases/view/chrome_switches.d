// Each CPU is a thread of its own. Interrupts and block I/O are slices too.
// run: dtq dump --format chrome ../../traces/system.ftrace -n 'sched:::*-cpu, intr:::, io:::' 2>/dev/null | sed -E '/"M"/!s/,"args":.*//'
// stdout: {"traceEvents":[
// stdout: {"ph":"M","pid":100,"tid":101,"name":"thread_name","args":{"name":"Web Content"}},
// stdout: {"ph":"M","pid":100,"tid":101,"name":"process_name","args":{"name":"Web Content"}},
// stdout: {"ph":"i","pid":100,"tid":101,"name":"on a CPU","cat":"sched","ts":30.000,"s":"t"
// stdout: {"ph":"M","pid":200,"tid":200,"name":"thread_name","args":{"name":"kworker/1:2"}},
// stdout: {"ph":"M","pid":200,"tid":200,"name":"process_name","args":{"name":"kworker/1:2"}},
// stdout: {"ph":"i","pid":200,"tid":200,"name":"on a CPU","cat":"sched","ts":60.000,"s":"t"
// stdout: {"ph":"M","pid":0,"tid":0,"name":"thread_name","args":{"name":"swapper"}},
// stdout: {"ph":"M","pid":0,"tid":0,"name":"process_name","args":{"name":"swapper"}},
// stdout: {"ph":"X","pid":0,"tid":0,"name":"virtio0_req.0","cat":"intr:hard","ts":490.000,"dur":4.000
// stdout: {"ph":"b","pid":100,"tid":101,"name":"block I/O","cat":"io","ts":20.000,"id":"0x1"
// stdout: {"ph":"e","pid":100,"tid":101,"name":"block I/O","cat":"io","ts":510.000,"id":"0x1"},
// stdout: {"ph":"X","pid":0,"tid":0,"name":"BLOCK","cat":"intr:soft","ts":500.000,"dur":30.000
// stdout: {"ph":"M","pid":999000000,"tid":999000001,"name":"process_name","args":{"name":"CPUs"}},
// stdout: {"ph":"M","pid":999000000,"tid":999000001,"name":"thread_name","args":{"name":"CPU 0"}},
// stdout: {"ph":"X","pid":999000000,"tid":999000001,"name":"Web Content 101","cat":"sched","ts":540.000,"dur":150.000
// stdout: ],
// stdout: "displayTimeUnit":"ns","otherData":{"origin":"10000010000","losses":[]}}
