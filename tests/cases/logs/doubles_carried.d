// Doubles are the same in a log and in its recording, for each command that shows fields.
// run: cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT
// run: printf '{"ts_us":%s,"event":"read","pid":7,"comm":"app","ms":%s}\n' 1 12.5 2 0.30000000000000004 3 7 4 Infinity >log
// run: dtq record -r log -o log.dtq
// run: dtq dump log.dtq
// run: dtq dump --format json log.dtq
// run: dtq dump --format chrome log.dtq | grep -m1 '"ms"'
// run: dtq info log.dtq | tail -1
// run: dtq -lv -n event:::read -r log.dtq | grep ms
// run: dtq -qr log.dtq -n 'event::: /args->ms < 100/ { @ = max(args->ms); }'
// stdout: 0.000001000 app 7/7 event:::read args->ts_us=1 args->event="read" args->pid=7 args->comm="app" args->ms=12.5
// stdout: 0.000002000 app 7/7 event:::read args->ts_us=2 args->event="read" args->pid=7 args->comm="app" args->ms=0.30000000000000004
// stdout: 0.000003000 app 7/7 event:::read args->ts_us=3 args->event="read" args->pid=7 args->comm="app" args->ms=7
// stdout: 0.000004000 app 7/7 event:::read args->ts_us=4 args->event="read" args->pid=7 args->comm="app" args->ms=inf
// stdout: {"timestamp":1000,"probe":"event:::read","pid":7,"tid":7,"execname":"app","args->ts_us":1,"args->event":"read","args->pid":7,"args->comm":"app","args->ms":12.5}
// stdout: {"timestamp":2000,"probe":"event:::read","pid":7,"tid":7,"execname":"app","args->ts_us":2,"args->event":"read","args->pid":7,"args->comm":"app","args->ms":0.30000000000000004}
// stdout: {"timestamp":3000,"probe":"event:::read","pid":7,"tid":7,"execname":"app","args->ts_us":3,"args->event":"read","args->pid":7,"args->comm":"app","args->ms":7}
// stdout: {"timestamp":4000,"probe":"event:::read","pid":7,"tid":7,"execname":"app","args->ts_us":4,"args->event":"read","args->pid":7,"args->comm":"app","args->ms":"Infinity"}
// stdout: {"ph":"i","pid":7,"tid":7,"name":"read","cat":"event","ts":0.000,"s":"t","args":{"ts_us":1,"event":"read","pid":7,"comm":"app","ms":12.5}},
// stdout:          4  event:::read  args->ts_us args->event:string args->pid args->comm:string args->ms:double
// stdout: 		args->ms: double
// stdout:
// stdout:              12.5
