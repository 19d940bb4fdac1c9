// Two processes use the same key. Taken as one, the pairs cross (10 and 50 us), which is pointed out.
// run: log='ts_us,pid,event,id\n0,1,x_start,5\n10,2,x_start,5\n20,1,x_end,5\n50,2,x_end,5\n'
// run: printf "$log" | dtq -s intervals -r - key=id | sed -n '2p;/scope/p'
// run: printf "$log" | dtq -s intervals -r - key=id scope=process | sed -n '2p;/scope/p'
// stdout:     2  60.0us  30.0us  10.0us  10.0us  50.0us  50.0us  50.0us      2  x
// stdout: Starts whose key was open in another process: 1. If each process has its own keys, add scope=process.
// stdout:     2  60.0us  30.0us  20.0us  20.0us  40.0us  40.0us  40.0us      1  x
