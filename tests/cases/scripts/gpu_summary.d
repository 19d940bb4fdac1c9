// Device 0 works from 90 to 490, and is busy for 170 + 60 + 5 of that. Half of its copy and a quarter
// of its communication lie beside gemm. The graph's launch has two kernels, and by the device's clock
// relu runs before its launch. aten::view reaches a little into replay.
// run: dtq -s gpu_summary -r gpu.json
// run: dtq -s gpu_summary --each gpu.json nested.json top=1 2>/dev/null
// run: dtq -s gpu_summary -r nested.json 2>/dev/null
