// Each kind of file is told what to run next. An event called `request` does not make an access log.
// run: export TZ=UTC
// run: for file in orders.otlp.json heap.pprof clang.json access.log postgresql.log syslog.log; do
// run:   dtq -r ../../traces/$file top=1 2>/dev/null | grep .
// run: done
// run: dtq --each ../../traces/postgresql.log ../../traces/requests.jsonl top=1 2>/dev/null | grep .
// run: echo '{"event":"request","status":"ok"}' | dtq -r - | grep .
// run: echo '[{"ph":"X","cat":"kernel","name":"gemm","pid":1,"tid":7,"ts":1,"dur":5}]' | dtq -r - | grep .
// stdout: Time: 90.0ms
// stdout: Totals:
// stdout:   TIME  SERVICES  ROOTS  SPANS  FAILED  FIRST                    LAST
// stdout: 90.0ms         2      1      3       1  2023-11-14 22:13:20 UTC  2023-11-14 22:13:20 UTC
// stdout: Spans (span_summary): 3
// stdout: COUNT   TOTAL  SERVICE  SPAN
// stdout:     1  90.0ms  web      call
// stdout: Next:
// stdout:   dtq -s span_summary -r FILE   # the time of each kind of span
// stdout:   dtq -s critical_path -r FILE  # where the slowest requests' time went
// stdout:   dtq info FILE                 # its probes and their fields
// stdout: Time: not recorded
// stdout: Totals:
// stdout: TIME  SAMPLES
// stdout:    -        2
// stdout: Samples (profile): 2, which stand for 9.77KiB
// stdout: SAMPLES  SHARE  FUNCTION
// stdout:       1  90.0%  shop`hash
// stdout: Next:
// stdout:   dtq -s profile -r FILE                 # the functions that take the most
// stdout:   dtq -r FILE --format svg -o flame.svg  # a flame graph
// stdout:   dtq info FILE                          # its probes and their fields
// stdout: Time: 7.41ms
// stdout: Totals:
// stdout:   TIME  PROCESSES  THREADS  SLICES  OTHER  FIRST                    LAST
// stdout: 7.41ms          1       14      28      0  2026-12-25 09:39:46 UTC  2026-12-25 09:39:46 UTC
// stdout: Slices (span_summary): 28
// stdout: COUNT    SELF  SLICE
// stdout:     2  4.34ms  ParseClass
// stdout: Next:
// stdout:   dtq -s build_time -r FILE     # the costliest headers and templates
// stdout:   dtq -s span_summary -r FILE   # the time of each kind of span
// stdout:   dtq info FILE                 # its probes and their fields
// stdout: Time: 70.0s
// stdout: Totals:
// stdout:  TIME  EVENTS  FIRST                    LAST
// stdout: 70.0s       6  2024-03-02 09:00:00 UTC  2024-03-02 09:01:10 UTC
// stdout: Requests (http_summary): 6
// stdout: REQUESTS  SHARE  STATUS
// stdout:        2  33.3%  200
// stdout: Next:
// stdout:   dtq -s http_summary -r FILE                              # requests by status, by path and over time
// stdout:   dtq info FILE                                            # the fields of its events
// stdout:   dtq -r FILE -n 'event::: { @[args->FIELD] = count(); }'  # a count by one of them
// stdout: Time: 2.25s
// stdout: Totals:
// stdout:  TIME  EVENTS  FIRST                    LAST
// stdout: 2.25s       3  2024-03-02 10:00:00 UTC  2024-03-02 10:00:02 UTC
// stdout: Levels: 2
// stdout: EVENTS  SHARE  LEVEL
// stdout:      2  66.7%  LOG
// stdout:      1  33.3%  ERROR
// stdout: Next:
// stdout:   dtq info FILE                                            # the fields of its events
// stdout:   dtq -r FILE -n 'event::: { @[args->FIELD] = count(); }'  # a count by one of them
// stdout: Time: 5.00s
// stdout: Totals:
// stdout:  TIME  EVENTS  FIRST            LAST
// stdout: 5.00s       5  Dec 31 23:59:58  Jan  1 00:00:03
// stdout: Levels: 2
// stdout: EVENTS  SHARE  LEVEL
// stdout:      4  80.0%  -
// stdout:      1  20.0%  info
// stdout: Programs: 5
// stdout: EVENTS  SHARE  PROGRAM
// stdout:      1  20.0%  sshd
// stdout: Next:
// stdout:   dtq info FILE                                            # the fields of its events
// stdout:   dtq -r FILE -n 'event::: { @[args->FIELD] = count(); }'  # a count by one of them
// stdout: Traces: 2
// stdout: Totals:
// stdout: TRACES  EVENTS  FIRST                    LAST
// stdout:      2       6  2024-03-02 10:00:00 UTC  2024-03-14 10:00:01 UTC
// stdout: Names of events: 3
// stdout: EVENTS  SHARE  NAME
// stdout:      3  50.0%  row
// stdout: Next:
// stdout:   dtq info FILE                                            # the fields of its events
// stdout:   dtq -r FILE -n 'event::: { @[args->FIELD] = count(); }'  # a count by one of them
// stdout: Time: not recorded
// stdout: Totals:
// stdout: TIME  EVENTS
// stdout:    -       1
// stdout: Names of events: 1
// stdout: EVENTS   SHARE  NAME
// stdout:      1  100.0%  request
// stdout: Next:
// stdout:   dtq info FILE                                            # the fields of its events
// stdout:   dtq -r FILE -n 'event::: { @[args->FIELD] = count(); }'  # a count by one of them
// stdout: Time: 5.00us
// stdout: Totals:
// stdout:   TIME  PROCESSES  THREADS  SLICES  OTHER
// stdout: 5.00us          1        1       1      0
// stdout: Slices (span_summary): 1
// stdout: COUNT    SELF  SLICE
// stdout:     1  5.00us  gemm
// stdout: GPU kernels (gpu_summary): 1
// stdout: COUNT   TOTAL  KERNEL
// stdout:     1  5.00us  gemm
// stdout: Next:
// stdout:   dtq -s gpu_summary -r FILE    # what the GPUs did, and for which operators
// stdout:   dtq -s span_summary -r FILE   # the time of each kind of span
// stdout:   dtq info FILE                 # its probes and their fields
