// In the 40 ms of the trace, app's two threads run for 51 ms.
// run: dtq -s top -r two_cpus.ftrace
// run: dtq -s top -r two_cpus.ftrace threads=1 calls=1 interval=20ms top=2
// stdout: PID  TID  NAME            CPU    LAT  VCX  ICX  SCL    TIME
// stdout: 100    -  app          127.5%  22.5%    1    1    -  51.0ms
// stdout:   7    -  kworker/1:0   10.0%   0.0%    1    0    -  4.00ms
// stdout: Total: 2 active, 1.38 CPUs busy
// stdout:
// stdout: PID  TID  NAME      CPU   LAT  VCX  ICX  SCL    TIME
// stdout: 100  101  worker  80.0%  0.0%    0    0    1  16.0ms
// stdout: 100  100  app     80.0%  0.0%    1    0    2  16.0ms
// stdout: Total: 3 active, 1.80 CPUs busy
// stdout:
// stdout: PID  TID  NAME      CPU    LAT  VCX  ICX  SCL    TIME
// stdout: 100  101  worker  70.0%  30.0%    0    1    0  30.0ms
// stdout: 100  100  app     25.0%  15.0%    0    0    1  21.0ms
// stdout: Total: 2 active, 0.95 CPUs busy
// stdout:
// stdout:
