// The chunks are out of order and on other threads, and two processes have the same tid and profile
// id. A sample shares the variables of its thread's slices.
// run: dtq -q -s devtools.d -r ../../traces/devtools.json
// run: dtq -s profile -r ../../traces/devtools.json --format folded
// An older trace has the whole profile in one event.
// run: show() { echo "[$1]" | dtq -Zq -s devtools.d -r -; }
// run: node='"nodes":[{"id":1,"callFrame":{"functionName":"a"}}]'
// run: show '{"ph":"I","name":"CpuProfile","pid":1,"tid":2,"ts":90,"args":{"data":{"cpuProfile":{'$node',"startTime":10,"samples":[1,1],"timeDeltas":[5,20]}}}}'
// A damaged chunk costs only its own samples, and a profile can lack its first event.
// run: chunk() { echo '{"ph":"P","name":"ProfileChunk","id":1,"pid":1,"tid":2,"ts":'$1',"args":{"data":{"cpuProfile":{'$node',"samples":['$2']},"timeDeltas":[5,5]}}}'; }
// run: show "$(chunk 10 '1,"x"'),$(chunk 20 1,1)"
span:::entry { self->slice = probefunc; }
span:::return { self->slice = ""; }

profile-*
{
	printf("%d %d %s/%d/%d %s [%s]\n", timestamp / 1000, args->weight / 1000, execname, pid, tid,
	    ufunc(arg1), self->slice != NULL ? self->slice : "");
}
// stdout: 1100 100 Renderer/10/7 cart.js`main []
// stdout: 1150 200 Extension/20/7 (idle) []
// stdout: 1200 300 Renderer/10/7 cart.js`add [Click]
// stdout: 1350 200 Extension/20/7 (idle) []
// stdout: 1500 100 Renderer/10/7 cart.js`add [Click]
// stdout: 1600 166 Renderer/10/7 cart.js`pay []
// stdout:
// stdout: (idle) 400000
// stdout: cart.js`main 100000
// stdout: cart.js`main;cart.js`add 400000
// stdout: cart.js`main;cart.js`pay 166666
// stdout: 15 20 <unknown>/1/2 a []
// stdout: 35 20 <unknown>/1/2 a []
// stdout:
// stdout: 15 5 <unknown>/1/2 a []
// stdout: 20 5 <unknown>/1/2 a []
// stdout:
// stderr: dtq: standard input: it lacks the `Profile` event of some samples, so their thread and their times are not exact
// stderr: dtq: warning: standard input: byte 1: not a number, or too large a one; an unknown number of records skipped
// stderr: dtq: warning: standard input: a sample without a time; 1 record skipped
