// Of ten samples, hash has 3 on CPU 0 and 2 on CPU 1, and emit 2 on CPU 1. Three others have one.
// run: dtq -s profile -r ten_samples.perf_script cutoff=10.01
// run: dtq -s profile -r ten_samples.perf_script cutoff=20 per_cpu=0 --format csv 2>/dev/null
// run: dtq -s profile -r ten_samples.perf_script cutoff=ten; echo "status $?"
// run: dtq -s profile -r ten_samples.perf_script cutoff=-1 2>&1 | grep -o 'error.*'
// run: dtq -s profile -r ten_samples.perf_script mode=tree 2>&1 | grep -o 'error.*'
// stdout: Domain time: 10 samples of profile-100; cutoff 10.01%
// stdout:
// stdout: CPU 0: 5 samples
// stdout: CPU   SHARE  SAMPLES  FUNCTION
// stdout:   0  60.00%        3  app`hash
// stdout:   0  20.00%        1  vmlinux`net_rx
// stdout:   0  20.00%        1  app`parse
// stdout:
// stdout: CPU 1: 5 samples
// stdout: CPU   SHARE  SAMPLES  FUNCTION
// stdout:   1  40.00%        2  app`hash
// stdout:   1  40.00%        2  app`emit
// stdout:   1  20.00%        1  vmlinux`copy
// stdout:
// stdout: All CPUs: 10 samples
// stdout:  SHARE  SAMPLES  FUNCTION
// stdout: 50.00%        5  app`hash
// stdout: 20.00%        2  app`emit
// stdout: 30.00%        3  [below the cutoff]
// stdout:
// stdout: SHARE,SAMPLES,FUNCTION
// stdout: 50,5,app`hash
// stdout: 20,2,app`emit
// stdout: 30,3,[below the cutoff]
// stdout: status 1
// stdout: error: cutoff must be a percentage, such as 1 or 0.25
// stdout: error: mode must be flat or stack
// stderr: dtq: error: `cutoff` takes a number, such as 2 or 0.25, not `ten`
