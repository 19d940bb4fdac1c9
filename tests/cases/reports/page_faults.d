// Two faults of 1 ms in fill, and a major one of 13 ms in scan.
// run: dtq -s page_faults -r three_faults.perf_script
// run: sed 's/ 1 page-faults/10 page-faults/' three_faults.perf_script | dtq -s page_faults -r - frames=0
// run: dtq -s page_faults -r three_faults.perf_script --format folded
// stdout: PID  NAME  FAULTS  MAJOR  PAGES    TIME
// stdout: 100  app        3      1      -  15.0ms
// stdout: Not recorded: addresses.
// stdout:
// stdout: By stack
// stdout: NAME  FAULTS
// stdout: app        2
// stdout:     app`fill+0x8
// stdout:     app`main+0x8
// stdout: app        1
// stdout:     app`scan+0x8
// stdout:     app`main+0x8
// stdout:
// stdout: PID  NAME  FAULTS  MAJOR  PAGES  TIME
// stdout: 100  app       30      1      -     -
// stdout: Faults were sampled: the counts are estimates, and pages and time are unknown.
// stdout: Not recorded: addresses.
// stdout:
// stdout: app;app`main;app`fill 2
// stdout: app;app`main;app`scan 1
