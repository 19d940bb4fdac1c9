// Two reads that complete out of order, a write that fails, and an I/O over each end of the trace.
// run: dtq -s iosnoop -r disks.ftrace
// run: dtq -s iosnoop -r disks.ftrace threshold=3ms device=8:0
// stdout:     TIME  PID  NAME    DEVICE  OP     SECTOR  BYTES  LATENCY  RESULT
// stdout: 0.000000    -  -       8:0     write      64   4096        -  ok
// stdout: 0.003100  100  db      8:0     read     4096   8192   1.10ms  ok
// stdout: 0.004300  100  db      8:0     read     2048   4096   3.30ms  ok
// stdout: 0.023000  200  backup  8:16    write     128  65536   20.0ms  EIO
// stdout: Not complete when the trace ended: 1.
// stdout:
// stdout:     TIME  PID  NAME  DEVICE  OP    SECTOR  BYTES  LATENCY  RESULT
// stdout: 0.004300  100  db    8:0     read    2048   4096   3.30ms  ok
// stdout: Not complete when the trace ended: 1.
// stdout:
// stderr: dtq: disks.ftrace: it does not tell the process of every thread; such a thread counts as a process of its own, with its tid as pid
// stderr: dtq: disks.ftrace: it does not tell the process of every thread; such a thread counts as a process of its own, with its tid as pid
