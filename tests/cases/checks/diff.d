syscall:::entry { @calls[probefunc] = count(); }
syscall::write:entry { @sizes[execname] = quantize(arg2); @mean = avg(arg2); }
syscall::fsync:entry, syscall::close:entry { @greatest[probefunc, 1] = max(arg0); }
// run: dtq diff -s diff.d old.strace new.strace
// run: dtq diff -s diff.d old.strace new.strace --changed --format csv
// run: dtq diff -s diff.d old.strace - --changed --format json < new.strace
// run: dtq diff -s diff.d old.strace old.strace --changed
// run: dtq diff -n 'syscall::unlink:entry { @[copyinstr(arg0)] = count(); }' old.strace hostile.strace --format csv
// stdout: @calls: count
// stdout:          OLD          NEW       CHANGE             KEYS
// stdout:            2            5           +3    +150.0%  "write"
// stdout:            -            1           +1   appeared  "fsync"
// stdout:            1            -           -1  went away  "lseek"
// stdout:            -            1           +1   appeared  "nanosleep"
// stdout:            1            1                          "close"
// stdout:            1            1                          "execve"
// stdout:            1            1                          "exit_group"
// stdout:            1            1                          "openat"
// stdout:
// stdout: @greatest: max
// stdout:          OLD          NEW       CHANGE             KEYS
// stdout:            -            3                appeared  "fsync", 1
// stdout:            3            3                          "close", 1
// stdout:
// stdout: @mean: avg
// stdout:          OLD          NEW       CHANGE
// stdout:         2098           20        -2078     -99.0%
// stdout:
// stdout: @sizes["app"]: quantize
// stdout:                 VALUES       OLD |                       NEW |                    CHANGE
// stdout:                      1         0 |                         4 |@@@@@@@@@@@@@@@@        +4
// stdout:                64..127         1 |@@@@                     1 |@@@@
// stdout:             4096..8191         1 |@@@@                     0 |                        -1
// stdout: name,key1,key2,low,high,old,new,change
// stdout: calls,write,,,,2,5,3
// stdout: calls,fsync,,,,,1,1
// stdout: calls,lseek,,,,1,,-1
// stdout: calls,nanosleep,,,,,1,1
// stdout: greatest,fsync,1,,,,3,
// stdout: mean,,,,,2098,20,-2078
// stdout: sizes,app,,1,1,,4,4
// stdout: sizes,app,,64,127,1,1,0
// stdout: sizes,app,,4096,8191,1,,-1
// stdout: {"type":"header","version":1}
// stdout: {"type":"change","name":"calls","function":"count","keys":["write"],"old":2,"new":5}
// stdout: {"type":"change","name":"calls","function":"count","keys":["fsync"],"old":null,"new":1}
// stdout: {"type":"change","name":"calls","function":"count","keys":["lseek"],"old":1,"new":null}
// stdout: {"type":"change","name":"calls","function":"count","keys":["nanosleep"],"old":null,"new":1}
// stdout: {"type":"change","name":"greatest","function":"max","keys":["fsync",1],"old":null,"new":3}
// stdout: {"type":"change","name":"mean","function":"avg","keys":[],"old":2098,"new":20}
// stdout: {"type":"change","name":"sizes","function":"quantize","keys":["app"],"low":1,"high":1,"old":null,"new":4}
// stdout: {"type":"change","name":"sizes","function":"quantize","keys":["app"],"low":64,"high":127,"old":1,"new":1}
// stdout: {"type":"change","name":"sizes","function":"quantize","keys":["app"],"low":4096,"high":8191,"old":1,"new":null}
// stdout: {"type":"end"}
// stdout: name,key1,low,high,old,new,change
// stdout: ,"</failure>&""]]>\x01\xff￿",,,,1,1
// stdout: ,"'=1+2",,,,1,1
// stdout: ,"```
// stdout: # [link](x) <b> @someone",,,,1,1
// stdout: ,"a
// stdout: ::error::forged %0A ##[error]forged",,,,1,1
// stderr: dtq: nothing has changed
// stderr: dtq: old.strace: `syscall::unlink:entry` never fired
