// A flow is bound to the innermost slice at its time, both of whose ends count. An `f` without `bp`
// is bound to the next slice, and `bind_id` to its own. An id can be used again.
// args: -q -r ../../traces/flows.json
span:::entry
{
	printf("%2d slice %d is %s\n", timestamp / 1000, args[0]->serial, probefunc);
}

flow:::
{
	printf("%2d %s:%s:%s of flow %d, id %s, in slice %d\n", timestamp / 1000, probemod, probefunc,
	    probename, args[0]->serial, args[0]->id, args[0]->span);
}

flow:queue::begin
{
	printf("   size %d\n", args->size);
}
// stdout:  0 slice 1 is request
// stdout:  1 slice 2 is wait
// stdout:  2 slice 3 is post
// stdout:  2 queue:job:begin of flow 1, id 1, in slice 3
// stdout:    size 3
// stdout:  4 slice 4 is route
// stdout:  6 queue:job:step of flow 1, id 1, in slice 4
// stdout:  7 queue:job:end of flow 1, id 1, in slice 5
// stdout: 10 slice 5 is work
// stdout: 11 queue:job:begin of flow 2, id 1, in slice 1
// stdout:    size 5
// stdout: 12 queue:job:end of flow 2, id 1, in slice 5
// stdout: 13 queue:job:end of flow 3, id 9, in slice 0
// stdout: 30 slice 6 is send
// stdout: 30 ipc:send:begin of flow 4, id 0xa, in slice 6
// stdout: 32 slice 7 is relay
// stdout: 32 ipc:relay:step of flow 4, id 0xa, in slice 7
// stdout: 34 slice 8 is receive
// stdout: 34 ipc:receive:end of flow 4, id 0xa, in slice 8
// stdout: 34 slice 9 is decode
// stdout:
