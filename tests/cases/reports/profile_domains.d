// One sample is in a soft interrupt. hash has one of three samples of cache misses, but 9,000 of the
// 10,000 misses.
// run: dtq -s profile -r ten_samples.perf_script per_cpu=0 domain=interrupt
// run: dtq -s profile -r ten_samples.perf_script per_cpu=0 domain=cache-misses
// run: dtq -s profile -r three_faults.perf_script per_cpu=0 domain=switch
// run: dtq -s profile -r three_faults.perf_script per_cpu=0 domain=faults
// run: dtq -s profile -r ten_samples.perf_script domain=cycles 2>&1 | grep -o 'error.*'
// stdout: Domain interrupt: 10 samples of profile-100; cutoff 1%
// stdout:
// stdout: All CPUs: 10 samples
// stdout:  SHARE  SAMPLES  FUNCTION
// stdout: 80.00%        8  [user code]
// stdout: 10.00%        1  vmlinux`net_rx
// stdout: 10.00%        1  [kernel, outside handlers]
// stdout:
// stdout: Domain cache-misses: 3 samples of cache-misses-all-samples; cutoff 1%
// stdout:
// stdout: All CPUs: 3 samples
// stdout:  SHARE  SAMPLES  FUNCTION
// stdout: 90.00%        1  app`hash
// stdout: 10.00%        2  app`emit
// stdout:
// stdout: Domain switch: 2 samples of off-cpu; cutoff 1%
// stdout:
// stdout: All CPUs: 2 samples
// stdout:  SHARE  SAMPLES  FUNCTION
// stdout: 50.00%        1  vmlinux`pipe_read
// stdout: 50.00%        1  vmlinux`filemap_fault
// stdout:
// stdout: Domain faults: 3 samples of page-faults-all-samples; cutoff 1%
// stdout:
// stdout: All CPUs: 3 samples
// stdout:  SHARE  SAMPLES  FUNCTION
// stdout: 66.67%        2  app`fill
// stdout: 33.33%        1  app`scan
// stdout:
// stdout: error: `cpc:::cycles-*` matches no probe in this perf script text
