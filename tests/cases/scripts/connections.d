// The third accept has room for only a part of the address, so only its family is known.
// run: dtq -s connections -r sockets.strace
// run: dtq -s connections -r sockets.strace address=:443
// stdout:     TIME  PID  NAME  CALL     FD    TOOK  RESULT       NEW FD  ADDRESS
// stdout: 0.000030    7  app   bind      3  10.0us  ok                -  [::]:8080
// stdout: 0.300070    8  app   connect   5  50.0us  EINPROGRESS       -  192.0.2.1:443
// stdout: 0.400020    7  app   accept    3   200ms  ok                4  [2001:db8::1]:50000
// stdout: 0.500030    7  app   accept    3  10.0us  ok                6  <AF_INET6>
// stdout: 0.600030    7  app   accept    3  10.0us  ok                7  <none>
// stdout: 0.700030    8  app   connect   8  10.0us  ENOENT            -  /run/app.sock
// stdout: 0.800030    8  app   connect   8  10.0us  ok                -  @bus@1
// stdout: 0.900030    8  app   bind      9  10.0us  ok                -  <AF_NETLINK>
// stdout: 3.000020    8  app   connect  10   2.00s  -                 -  192.0.2.2:22
// stdout:
// stdout:     TIME  PID  NAME  CALL     FD    TOOK  RESULT       NEW FD  ADDRESS
// stdout: 0.300070    8  app   connect   5  50.0us  EINPROGRESS       -  192.0.2.1:443
// stdout:
