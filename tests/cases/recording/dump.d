// run: dtq dump first.strace --from 1s
// run: dtq dump first.strace --format json -n 'write:, openat:entry'
// run: dtq dump first.strace -n 'write:entry /pid == 1/'
// run: dtq dump first.strace --format xml
// stdout: 1700000001.000000000 sh 101/101 proc:vmlinux::start ppid=100
// stdout: 1700000001.000000000 sh 101/101 proc:vmlinux::lwp-start ppid=100
// stdout: 1700000001.000000000 sh 101/101 syscall:vmlinux:openat:entry arg0=-100 arg1=0x7dd000000d000000 ppid=100 *0x7dd000000d000000="/etc/\"one\"\n"
// stdout: 1700000001.000100000 sh 101/101 syscall:vmlinux:openat:return arg0=3 arg1=3 ppid=100 *0x7dd000000d000000="/etc/\"one\"\n"
// stdout: 1700000002.000000000 sh 101/101 syscall:vmlinux:write:entry arg0=1 arg1=0x7dd0000013000000 arg2=2 ppid=100 *0x7dd0000013000000="\xff\x00\x00"
// stdout: 1700000002.000100000 sh 101/101 syscall:vmlinux:write:return arg0=2 arg1=2 ppid=100 *0x7dd0000013000000="\xff\x00\x00"
// stdout: 1700000003.000000000 sh 100/100 syscall:vmlinux:close:entry arg0=9
// stdout: 1700000003.000100000 sh 100/100 syscall:vmlinux:close:return arg0=-1 arg1=-1 errno=9
// stdout: {"timestamp":1700000001000000000,"probe":"syscall:vmlinux:openat:entry","pid":101,"tid":101,"execname":"sh","arg0":-100,"arg1":9065746050114912256,"ppid":100,"memory":[{"address":9065746050114912256,"cut":false,"bytes":"/etc/\"one\"\n\u0000"}]}
// stdout: {"timestamp":1700000002000000000,"probe":"syscall:vmlinux:write:entry","pid":101,"tid":101,"execname":"sh","arg0":1,"arg1":9065746050215575552,"arg2":2,"ppid":100,"memory":[{"address":9065746050215575552,"cut":false,"bytes":{"hex":"ff0000"}}]}
// stdout: {"timestamp":1700000002000100000,"probe":"syscall:vmlinux:write:return","pid":101,"tid":101,"execname":"sh","arg0":2,"arg1":2,"ppid":100,"memory":[{"address":9065746050215575552,"cut":false,"bytes":{"hex":"ff0000"}}]}
// stderr: dtq: error: `dtq dump` takes probe descriptions only, with no predicate or action
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: --format takes `text`, `json` or `chrome`, not `xml`
// stderr: dtq: `dtq --help` lists the flags
// status: 2
