// A column of doubles that one kind of event leaves empty is a double in a recording too.
// run: cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT
// run: printf 'ts_us,event,pid,comm,ms\n1,start,7,app,\n2,stop,7,app,0.25\n' >log
// run: dtq record -r log -o log.dtq
// run: for trace in log log.dtq; do
// run:   dtq -qr $trace -n 'event::: /present(args->ms)/ { trace(args->ms * 2); }'
// run: done
// stdout: 0.5
// stdout: 0.5
