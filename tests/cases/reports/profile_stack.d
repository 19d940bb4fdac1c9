// main calls parse and emit in five samples each. The one in which parse recurs counts once.
// run: dtq -s profile -r ten_samples.perf_script mode=stack cutoff=0
// run: dtq -s profile -r ten_samples.perf_script mode=stack --format folded
// stdout: Domain time: 10 samples of profile-100; cutoff 0%
// stdout:
// stdout:    TOTAL     SELF  FUNCTION
// stdout:  100.00%    0.00%  app`main
// stdout:                      50.00%  calls app`parse
// stdout:                      50.00%  calls app`emit
// stdout:   50.00%   10.00%  app`parse
// stdout:                      50.00%  from app`main
// stdout:                      10.00%  from app`parse
// stdout:                      30.00%  calls app`hash
// stdout:                      10.00%  calls vmlinux`vfs_read
// stdout:                      10.00%  calls app`parse
// stdout:   50.00%   50.00%  app`hash
// stdout:                      30.00%  from app`parse
// stdout:                      20.00%  from app`emit
// stdout:   50.00%   20.00%  app`emit
// stdout:                      50.00%  from app`main
// stdout:                      20.00%  calls app`hash
// stdout:                      10.00%  calls vmlinux`handle_softirqs
// stdout:   10.00%    0.00%  vmlinux`vfs_read
// stdout:                      10.00%  from app`parse
// stdout:                      10.00%  calls vmlinux`copy
// stdout:   10.00%   10.00%  vmlinux`net_rx
// stdout:                      10.00%  from vmlinux`handle_softirqs
// stdout:   10.00%    0.00%  vmlinux`handle_softirqs
// stdout:                      10.00%  from app`emit
// stdout:                      10.00%  calls vmlinux`net_rx
// stdout:   10.00%   10.00%  vmlinux`copy
// stdout:                      10.00%  from vmlinux`vfs_read
// stdout:
// stdout: app`main;app`emit 2
// stdout: app`main;app`emit;app`hash 2
// stdout: app`main;app`emit;vmlinux`handle_softirqs;vmlinux`net_rx 1
// stdout: app`main;app`parse;app`hash 3
// stdout: app`main;app`parse;app`parse;app`parse 1
// stdout: app`main;app`parse;vmlinux`vfs_read;vmlinux`copy 1
