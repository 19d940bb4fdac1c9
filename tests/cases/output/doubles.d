// Doubles in keys, values and buckets, in each format.
BEGIN {
	@keys[-1.5] = sum(0.1 + 0.2);
	@keys[strtod("nan")] = sum(1e21);
	@keys[strtod("-inf")] = sum(strtod("inf"));
	@spread = quantize(0.3);
	@spread = quantize(-3.0);
	@spread = quantize(strtod("nan"));
	@steps = lquantize(7.5, 0, 5, 1);
	printf("%.1f\n", -0.25);
	assert(0.5 > strtod("nan"));
}
// run: for format in json csv folded markdown; do dtq -qs doubles.d -r ../checks/old.strace --format $format 2>&1 | grep -v doubt; done
// stdout: dtq: doubles.d:11:2: assertion `0.5 > strtod("nan")` failed: strtod("nan") = nan, in BEGIN
// stdout: {"type":"header","version":1}
// stdout: {"type":"print","timestamp":1700000000000000000,"probe":"dtrace:::BEGIN","text":"-0.2\n","values":[-0.25]}
// stdout: {"type":"aggregation","timestamp":1700000000007000000,"name":"keys","function":"sum","keys":[-1.5],"value":0.30000000000000004}
// stdout: {"type":"aggregation","timestamp":1700000000007000000,"name":"keys","function":"sum","keys":["NaN"],"value":1e+21}
// stdout: {"type":"aggregation","timestamp":1700000000007000000,"name":"keys","function":"sum","keys":["-Infinity"],"value":"Infinity"}
// stdout: {"type":"aggregation","timestamp":1700000000007000000,"name":"spread","function":"quantize","keys":[],"value":3,"bins":[{"low":-4,"high":-2,"count":1},{"low":0.25,"high":0.5,"count":1},{"low":"NaN","high":"NaN","count":1}]}
// stdout: {"type":"aggregation","timestamp":1700000000007000000,"name":"steps","function":"lquantize","keys":[],"value":1,"bins":[{"low":5,"high":"Infinity","count":1}]}
// stdout: {"type":"assertion","file":"doubles.d","line":11,"column":2,"condition":"0.5 > strtod(\"nan\")","checked":1,"failed":1,"failures":[{"message":"","operands":[{"expression":"strtod(\"nan\")","value":"NaN"}],"count":1,"timestamp":1700000000000000000,"probe":"dtrace:::BEGIN"}]}
// stdout: {"type":"end"}
// stdout: dtq: doubles.d:11:2: assertion `0.5 > strtod("nan")` failed: strtod("nan") = nan, in BEGIN
// stdout: timestamp,name,key1,low,high,value
// stdout: 1700000000000000000,dtrace:::BEGIN,-0.25,,,
// stdout: 1700000000007000000,keys,-1.5,,,0.30000000000000004
// stdout: 1700000000007000000,keys,NaN,,,1e+21
// stdout: 1700000000007000000,keys,-Infinity,,,Infinity
// stdout: 1700000000007000000,spread,,-4,-2,1
// stdout: 1700000000007000000,spread,,0.25,0.5,1
// stdout: 1700000000007000000,spread,,NaN,NaN,1
// stdout: 1700000000007000000,steps,,5,,1
// stdout: dtq: doubles.d:11:2: assertion `0.5 > strtod("nan")` failed: strtod("nan") = nan, in BEGIN
// stdout: dtq: warning: `-inf` of @keys is inf, which a flame graph cannot show
// stdout: @keys;-1.5 0.30000000000000004
// stdout: @keys;nan 1000000000000000000000
// stdout: @spread;[none] 3
// stdout: @steps;[none] 1
// stdout: dtq: doubles.d:11:2: assertion `0.5 > strtod("nan")` failed: strtod("nan") = nan, in BEGIN
// stdout:
// stdout:     -0.2
// stdout:
// stdout: | key | `@keys = sum()` |
// stdout: | ---: | ---: |
// stdout: | -1.5 | 0.3 |
// stdout: | nan | 1e+21 |
// stdout: | -inf | inf |
// stdout:
// stdout: | `@spread = quantize()` | count |  |
// stdout: | ---: | ---: | --- |
// stdout: | -4..-2 | 1 | ███████ |
// stdout: | 0.25..0.5 | 1 | ███████ |
// stdout: | nan | 1 | ███████ |
// stdout:
// stdout: | `@steps = lquantize()` | count |  |
// stdout: | ---: | ---: | --- |
// stdout: | 5..inf | 1 | ████████████████████ |
