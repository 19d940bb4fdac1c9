// hash has 3 of the first five samples and 2 of the last five, and emit none and 2.
// run: dtq -s profile -r ten_samples.perf_script interval=50ms per_cpu=0 cutoff=25
// stdout: Snapshot 1, from 0ns to 50.0ms: 5 samples
// stdout:    AT   SHARE  CHANGE  SO FAR  FUNCTION
// stdout: 0.050  60.00%       -  60.00%  app`hash
// stdout:
// stdout: Snapshot 2, from 50.0ms to 93.0ms: 5 samples
// stdout:    AT   SHARE  CHANGE  SO FAR  FUNCTION
// stdout: 0.093  40.00%  -20.00  50.00%  app`hash
// stdout: 0.093  40.00%   40.00  20.00%  app`emit
// stdout:
// stdout: Domain time: 10 samples of profile-100; cutoff 25%
// stdout:
// stdout: All CPUs: 10 samples
// stdout:  SHARE  SAMPLES  FUNCTION
// stdout: 50.00%        5  app`hash
// stdout: 50.00%        5  [below the cutoff]
// stdout:
