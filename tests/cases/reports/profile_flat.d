// Of ten samples, hash has 3 on CPU 0 and 2 on CPU 1, and emit 2 on CPU 1. Three others have one.
// run: dtq -s profile -r ten_samples.perf_script cutoff=10.01
// run: dtq -s profile -r ten_samples.perf_script cutoff=ten; echo "status $?"
// run: dtq -s profile -r ten_samples.perf_script mode=tree 2>&1 | grep -o 'error.*'
// stdout: Domain time: 10 samples of profile-100; cutoff 10.01%
// stdout:
// stdout: CPU 0: 5 samples
// stdout:    SHARE   SAMPLES  FUNCTION
// stdout:   60.00%         3  app`hash
// stdout:   20.00%         1  vmlinux`net_rx
// stdout:   20.00%         1  app`parse
// stdout:  100.00%         5  in all
// stdout:
// stdout: CPU 1: 5 samples
// stdout:    SHARE   SAMPLES  FUNCTION
// stdout:   40.00%         2  app`hash
// stdout:   40.00%         2  app`emit
// stdout:   20.00%         1  vmlinux`copy
// stdout:  100.00%         5  in all
// stdout:
// stdout: All CPUs: 10 samples
// stdout:    SHARE   SAMPLES  FUNCTION
// stdout:   50.00%         5  app`hash
// stdout:   20.00%         2  app`emit
// stdout:   70.00%         7  in all
// stdout:
// stdout: The cutoff must be a percentage such as 1 or 0.25, not "ten".
// stdout:
// stdout: status 2
// stdout: error: mode must be flat or stack
