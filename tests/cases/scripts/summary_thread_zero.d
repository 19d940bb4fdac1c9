// CMake's traces have a thread 0 in each process.
// run: echo '[{"ph":"X","name":"a","pid":7,"tid":0,"ts":1,"dur":1},{"ph":"X","name":"a","pid":8,"tid":0,"ts":1,"dur":1}]' | dtq -r - | grep -A1 PROCESSES
// stdout:   TIME  PROCESSES  THREADS  SLICES  OTHER
// stdout: 1.00us          2        2       2      0
