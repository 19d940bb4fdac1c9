// Device 0 works from 90 to 490, and is busy for 170 + 60 + 5 of that. Half of its copy and a quarter
// of its communication lie beside gemm. The graph's launch has two kernels, and by the device's clock
// relu runs before its launch. aten::view reaches a little into replay.
// run: dtq -s gpu_summary -r gpu.json
// run: dtq -s gpu_summary --each gpu.json nested.json top=1 2>/dev/null
// run: dtq -s gpu_summary -r nested.json 2>/dev/null
// stdout: DEVICE    TIME   IDLE    BUSY  BUSY SHARE  COMPUTE    COPY  COPY HIDDEN    COMM  COMM HIDDEN
// stdout:      0   400us  165us   235us       58.8%    165us  20.0us        50.0%  80.0us        25.0%
// stdout:      1  30.0us    0ns  30.0us      100.0%   30.0us     0ns            -     0ns            -
// stdout:
// stdout: DEVICE  LAUNCHES  MEAN DELAY  MEDIAN    99%    MAX
// stdout:      0         5       158us   130us  280us  280us
// stdout:
// stdout: COUNT   TOTAL  SHARE    MEAN     MAX  KERNEL OR COPY
// stdout:     2   150us  50.8%  75.0us   100us  gemm
// stdout:     1  80.0us  27.1%  80.0us  80.0us  ncclDevKernel_AllReduce
// stdout:     2  40.0us  13.6%  20.0us  30.0us  add
// stdout:     1  20.0us   6.8%  20.0us  20.0us  Memcpy HtoD
// stdout:     1  5.00us   1.7%  5.00us  5.00us  relu
// stdout:
// stdout: COUNT   TOTAL  SHARE  LAUNCHED BY
// stdout:     1   100us  33.9%  aten::mm
// stdout:     1  80.0us  27.1%  (no operator)
// stdout:     2  60.0us  20.3%  replay
// stdout:     1  30.0us  10.2%  (launch not in the trace)
// stdout:     1  20.0us   6.8%  aten::linear
// stdout:     1  5.00us   1.7%  aten::relu
// stdout:
// stdout: DEVICE    TIME   IDLE    BUSY  BUSY SHARE  COMPUTE    COPY  COPY HIDDEN    COMM  COMM HIDDEN  TRACE
// stdout:      0   400us  165us   235us       58.8%    165us  20.0us        50.0%  80.0us        25.0%  gpu.json
// stdout:      1  30.0us    0ns  30.0us      100.0%   30.0us     0ns            -     0ns            -  gpu.json
// stdout:
// stdout: DEVICE  LAUNCHES  MEAN DELAY  MEDIAN    99%    MAX  TRACE
// stdout:      0         5       158us   130us  280us  280us  gpu.json
// stdout:
// stdout: COUNT  TOTAL  SHARE    MEAN    MAX  KERNEL OR COPY
// stdout:     2  150us  50.8%  75.0us  100us  gemm
// stdout: Rows left out: 4. Use top=0 for all.
// stdout:
// stdout: COUNT  TOTAL  SHARE  LAUNCHED BY
// stdout:     1  100us  33.9%  aten::mm
// stdout: Rows left out: 5. Use top=0 for all.
// stdout:
// stdout:
// stdout: No GPU work is in this trace. Record it with ProfilerActivity.CUDA.
// stdout:
// stderr: dtq: gpu.json: 1 slice did not nest in the thread's others, and so had separate self-> variables
