// Every format has named columns and plain numbers.
syscall:::entry { self->start = timestamp; }
syscall:::return { @time[probefunc] = sum(timestamp - self->start); @calls = count(); }
syscall::write:entry { @sizes[execname] = quantize(arg2); }

END {
	printf("Calls: %d\n", aggval(@calls));
	trunc(@calls);
	for (this->call : @time) {
		row("calls", "CALL", this->call, "TOTAL", as_duration(aggval(@time[this->call])),
		    "SHARE", as_percent(aggval(@time[this->call]), aggsum(@time)), "LOST", NULL);
	}
	row("processes", "PID", as_key(100), "TOTAL", as_duration(aggsum(@time)));
}
// run: for format in text json csv folded markdown; do dtq -qs formats.d -r ../checks/old.strace --format $format; done
// stdout: Calls: 6
// stdout: CALL     TOTAL  SHARE  LOST
// stdout: close   10.0us   5.9%     -
// stdout: lseek   10.0us   5.9%     -
// stdout: openat  10.0us   5.9%     -
// stdout: write   40.0us  23.5%     -
// stdout: execve   100us  58.8%     -
// stdout:
// stdout: PID  TOTAL
// stdout: 100  170us
// stdout:
// stdout:   app                                               $
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:               32 |                                         0        $
// stdout:               64 |@@@@@@@@@@@@@@@@@@@@                     1        $
// stdout:              128 |                                         0        $
// stdout:              256 |                                         0        $
// stdout:              512 |                                         0        $
// stdout:             1024 |                                         0        $
// stdout:             2048 |                                         0        $
// stdout:             4096 |@@@@@@@@@@@@@@@@@@@@                     1        $
// stdout:             8192 |                                         0        $
// stdout:
// stdout: {"type":"header","version":1}
// stdout: {"type":"print","timestamp":1700000000007000000,"probe":"dtrace:::END","text":"Calls: 6\n","values":[6]}
// stdout: {"type":"table","table":"calls","columns":[{"name":"CALL","key":true},{"name":"TOTAL","unit":"ns"},{"name":"SHARE","unit":"percent"},{"name":"LOST"}]}
// stdout: {"type":"row","table":"calls","values":{"CALL":"close","TOTAL":10000,"SHARE":5.882352941176471,"LOST":null},"timestamp":1700000000007000000,"probe":"dtrace:::END"}
// stdout: {"type":"row","table":"calls","values":{"CALL":"lseek","TOTAL":10000,"SHARE":5.882352941176471,"LOST":null},"timestamp":1700000000007000000,"probe":"dtrace:::END"}
// stdout: {"type":"row","table":"calls","values":{"CALL":"openat","TOTAL":10000,"SHARE":5.882352941176471,"LOST":null},"timestamp":1700000000007000000,"probe":"dtrace:::END"}
// stdout: {"type":"row","table":"calls","values":{"CALL":"write","TOTAL":40000,"SHARE":23.529411764705884,"LOST":null},"timestamp":1700000000007000000,"probe":"dtrace:::END"}
// stdout: {"type":"row","table":"calls","values":{"CALL":"execve","TOTAL":100000,"SHARE":58.8235294117647,"LOST":null},"timestamp":1700000000007000000,"probe":"dtrace:::END"}
// stdout: {"type":"table","table":"processes","columns":[{"name":"PID","key":true},{"name":"TOTAL","unit":"ns"}]}
// stdout: {"type":"row","table":"processes","values":{"PID":100,"TOTAL":170000},"timestamp":1700000000007000000,"probe":"dtrace:::END"}
// stdout: {"type":"aggregation","timestamp":1700000000007000000,"name":"sizes","function":"quantize","keys":["app"],"value":2,"bins":[{"low":64,"high":127,"count":1},{"low":4096,"high":8191,"count":1}]}
// stdout: {"type":"end"}
// stdout: table,CALL,TOTAL,SHARE,LOST,PID,timestamp,key1,low,high,value
// stdout: calls,close,10000,5.882352941176471,,,,,,,
// stdout: calls,lseek,10000,5.882352941176471,,,,,,,
// stdout: calls,openat,10000,5.882352941176471,,,,,,,
// stdout: calls,write,40000,23.529411764705884,,,,,,,
// stdout: calls,execve,100000,58.8235294117647,,,,,,,
// stdout: processes,,170000,,,100,,,,,
// stdout: sizes,,,,,,1700000000007000000,app,64,127,1
// stdout: sizes,,,,,,1700000000007000000,app,4096,8191,1
// stdout: @sizes;app 2
// stdout: calls;close 10000
// stdout: calls;execve 100000
// stdout: calls;lseek 10000
// stdout: calls;openat 10000
// stdout: calls;write 40000
// stdout: processes;100 170000
// stdout:
// stdout:     Calls: 6
// stdout:
// stdout: | CALL | TOTAL | SHARE | LOST |
// stdout: | --- | ---: | ---: | ---: |
// stdout: | `close` | 10.0us | 5.9% | - |
// stdout: | `lseek` | 10.0us | 5.9% | - |
// stdout: | `openat` | 10.0us | 5.9% | - |
// stdout: | `write` | 40.0us | 23.5% | - |
// stdout: | `execve` | 100us | 58.8% | - |
// stdout:
// stdout: | PID | TOTAL |
// stdout: | ---: | ---: |
// stdout: | 100 | 170us |
// stdout:
// stdout: | key | `@sizes = quantize()` | count |  |
// stdout: | --- | ---: | ---: | --- |
// stdout: | `app` | 64..127 | 1 | ██████████ |
// stdout: | `app` | 4096..8191 | 1 | ██████████ |
// stderr: dtq: Calls: 6
