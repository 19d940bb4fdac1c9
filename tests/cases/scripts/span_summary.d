// compile holds parse and emit, so its own time is 1000 - 500 - 150. The inner parse adds to the
// self time of parse, 300 + 150, but not to its total.
// run: dtq -s span_summary -r nested.json
// run: dtq -s span_summary -r nested.json category=disk
// stdout: COUNT   SELF  SHARE   TOTAL    MEAN     MAX  SLICE
// stdout:     2  450us  36.0%   500us   350us   500us  parse
// stdout:     1  350us  28.0%  1.00ms  1.00ms  1.00ms  compile
// stdout:     2  300us  24.0%   300us   150us   250us  read
// stdout:     1  150us  12.0%   150us   150us   150us  emit
// stdout:
// stdout: COUNT   SELF  TOTAL   MEAN    MAX  ASYNCHRONOUS SPAN
// stdout:     2  400us  400us  200us  300us  fetch
// stdout: Spans that had not ended when the trace did, and are left out: 1.
// stdout:
// stdout: COUNT   SELF   SHARE  TOTAL   MEAN    MAX  SLICE
// stdout:     2  300us  100.0%  300us  150us  250us  read
// stdout:
// stderr: dtq: nested.json: 1 slice never ended, and so fired no return
// stderr: dtq: nested.json: 1 slice never ended, and so fired no return
