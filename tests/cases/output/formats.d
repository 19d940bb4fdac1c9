// Each format keeps 64 bits and any bytes, and lets no text become anything else.
// run: dtq -s formats.d -r ../aggregations/values.strace --format json
// run: dtq -s formats.d -r ../aggregations/values.strace --format csv
// run: dtq -s formats.d -r ../aggregations/values.strace --format folded
// run: dtq -qn BEGIN -r ../aggregations/values.strace --format folded
// run: dtq -qn 'END { @ = count(); printf("%d", aggval(@)); trunc(@); }' -r ../aggregations/values.strace --format folded
// run: dtq -qn BEGIN --format xml
// run: dtq -qn BEGIN --formt json
#pragma D option quiet
BEGIN { printf("a heading\n"); printf("%s ", "=1+1"); printf("%u\n", (uint64_t)-1); }
syscall:::entry /!seen++/ { trace(probefunc); assert(seen == 0, "</x>"); }
END
{
	@["a,\"b\";\n\033", -9223372036854775807 - 1] = sum(9007199254740993);
	@["\377", 0] = sum(-1);
	@sizes[" @x"] = quantize(-3);
	@sizes[" @x"] = quantize(5, 2);
	@open = lquantize(-1, 0, 10, 5);
	@open = lquantize(99, 0, 10, 5);
}
// stdout: {"type":"header","version":1}
// stdout: {"type":"print","timestamp":1700000000000100000,"probe":"dtrace:::BEGIN","text":"a heading\n","values":[]}
// stdout: {"type":"print","timestamp":1700000000000100000,"probe":"dtrace:::BEGIN","text":"=1+1 18446744073709551615\n","values":["=1+1",18446744073709551615]}
// stdout: {"type":"print","timestamp":1700000000000100000,"probe":"syscall:vmlinux:lseek:entry","pid":7,"tid":7,"execname":"<unknown>","text":"lseek","values":["lseek"]}
// stdout: {"type":"aggregation","timestamp":1700000000000510000,"name":"","function":"sum","keys":[{"hex":"ff"},0],"value":-1}
// stdout: {"type":"aggregation","timestamp":1700000000000510000,"name":"","function":"sum","keys":["a,\"b\";\n\u001b",-9223372036854775808],"value":9007199254740993}
// stdout: {"type":"aggregation","timestamp":1700000000000510000,"name":"sizes","function":"quantize","keys":[" @x"],"value":3,"bins":[{"low":-3,"high":-2,"count":1},{"low":4,"high":7,"count":2}]}
// stdout: {"type":"aggregation","timestamp":1700000000000510000,"name":"open","function":"lquantize","keys":[],"value":2,"bins":[{"low":-9223372036854775808,"high":-1,"count":1},{"low":10,"high":9223372036854775807,"count":1}]}
// stdout: {"type":"assertion","file":"formats.d","line":11,"column":47,"condition":"seen == 0","checked":1,"failed":1,"failures":[{"message":"</x>","operands":[{"expression":"seen","value":1}],"count":1,"timestamp":1700000000000100000,"probe":"syscall:vmlinux:lseek:entry","pid":7,"tid":7,"execname":"<unknown>"}]}
// stdout: {"type":"end"}
// stdout: timestamp,name,key1,key2,low,high,value
// stdout: 1700000000000100000,dtrace:::BEGIN,"'=1+1",18446744073709551615,,,
// stdout: 1700000000000100000,syscall:vmlinux:lseek:entry,lseek,,,,
// stdout: 1700000000000510000,,\xff,0,,,-1
// stdout: 1700000000000510000,,"a,""b"";
// stdout: \x1b",-9223372036854775808,,,9007199254740993
// stdout: 1700000000000510000,sizes,"' @x",,-3,-2,1
// stdout: 1700000000000510000,sizes,"' @x",,4,7,2
// stdout: 1700000000000510000,open,,,,-1,1
// stdout: 1700000000000510000,open,,,10,,1
// stdout: @;\xff;0 -1
// stdout: @;a,"b":\n\x1b;-9223372036854775808 9007199254740993
// stdout: @sizes; @x 3
// stdout: @open;[none] 2
// stderr: dtq: formats.d:11:47: assertion `seen == 0` failed: </x> (seen = 1), in syscall:vmlinux:lseek:entry at 1700000000.000100000 s, by <unknown> (pid 7, tid 7)
// stderr: dtq: formats.d:11:47: assertion `seen == 0` failed: </x> (seen = 1), in syscall:vmlinux:lseek:entry at 1700000000.000100000 s, by <unknown> (pid 7, tid 7)
// stderr: dtq: formats.d:11:47: assertion `seen == 0` failed: </x> (seen = 1), in syscall:vmlinux:lseek:entry at 1700000000.000100000 s, by <unknown> (pid 7, tid 7)
// stderr: dtq: error: --format folded needs an aggregation, such as `@[ustack()] = count()`
// stderr: dtq: error: the script printed only lines of text, and --format folded holds aggregations
// stderr: dtq: error: --format takes `text`, `json`, `csv`, `folded`, `markdown`, `svg` or `pprof`, not `xml`
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: there is no flag `--formt`; did you mean `--format`?
// stderr: dtq: `dtq --help` lists the flags
// status: 2
