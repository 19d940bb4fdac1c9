// main calls parse and emit in five samples each. The one in which parse recurs counts once.
// run: dtq -s profile -r ten_samples.perf_script mode=stack cutoff=0
// run: dtq -s profile -r ten_samples.perf_script mode=stack --format folded
// run: dtq -s profile -r ten_samples.perf_script mode=stack cutoff=60 --format csv 2>/dev/null
// stdout: Domain time: 10 samples of profile-100; cutoff 0%
// stdout:
// stdout:   TOTAL    SELF  FUNCTION                 LINK   OTHER
// stdout: 100.00%   0.00%  app`main
// stdout:  50.00%       -  app`main                 calls  app`parse
// stdout:  50.00%       -  app`main                 calls  app`emit
// stdout:  50.00%  10.00%  app`parse
// stdout:  50.00%       -  app`parse                from   app`main
// stdout:  10.00%       -  app`parse                from   app`parse
// stdout:  30.00%       -  app`parse                calls  app`hash
// stdout:  10.00%       -  app`parse                calls  vmlinux`vfs_read
// stdout:  10.00%       -  app`parse                calls  app`parse
// stdout:  50.00%  50.00%  app`hash
// stdout:  30.00%       -  app`hash                 from   app`parse
// stdout:  20.00%       -  app`hash                 from   app`emit
// stdout:  50.00%  20.00%  app`emit
// stdout:  50.00%       -  app`emit                 from   app`main
// stdout:  20.00%       -  app`emit                 calls  app`hash
// stdout:  10.00%       -  app`emit                 calls  vmlinux`handle_softirqs
// stdout:  10.00%   0.00%  vmlinux`vfs_read
// stdout:  10.00%       -  vmlinux`vfs_read         from   app`parse
// stdout:  10.00%       -  vmlinux`vfs_read         calls  vmlinux`copy
// stdout:  10.00%  10.00%  vmlinux`net_rx
// stdout:  10.00%       -  vmlinux`net_rx           from   vmlinux`handle_softirqs
// stdout:  10.00%   0.00%  vmlinux`handle_softirqs
// stdout:  10.00%       -  vmlinux`handle_softirqs  from   app`emit
// stdout:  10.00%       -  vmlinux`handle_softirqs  calls  vmlinux`net_rx
// stdout:  10.00%  10.00%  vmlinux`copy
// stdout:  10.00%       -  vmlinux`copy             from   vmlinux`vfs_read
// stdout:
// stdout: app`main;app`emit 2
// stdout: app`main;app`emit;app`hash 2
// stdout: app`main;app`emit;vmlinux`handle_softirqs;vmlinux`net_rx 1
// stdout: app`main;app`parse;app`hash 3
// stdout: app`main;app`parse;app`parse;app`parse 1
// stdout: app`main;app`parse;vmlinux`vfs_read;vmlinux`copy 1
// stdout: TOTAL,SELF,FUNCTION,LINK,OTHER
// stdout: 100,0,app`main,,
