syscall::write:entry { @writes[execname] = count(); assert(arg2 > 1); }
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$here"/*.strace "$here"/verdict_json.d .
// run: printf 'dtq baseline 1\n@writes: count\n@writes["app"] = 2\n@writes["gone"] = 1\n' > file
// run: dtq check -s verdict_json.d -r new.strace --baseline file --format json 2>/dev/null | sed 's/"timestamp":[0-9]*/"timestamp"/'
// run: dtq check -s absent.d -r new.strace --format json 2>/dev/null | cut -c 1-100
// stdout: {"type":"header","version":1}
// stdout: {"type":"aggregation","timestamp","name":"writes","function":"count","keys":["app"],"value":5}
// stdout: {"type":"check","kind":"assertion","name":"assert(arg2 > 1)","file":"verdict_json.d","line":1,"outcome":"failed","status":3,"text":"assertion `arg2 > 1` failed 4 times","details":["arg2 = 1, in syscall:vmlinux:write:entry at 1700000000.002000000 s, by app (pid 200, tid 200), and 3 more like it"]}
// stdout: {"type":"check","kind":"trust","name":"the answer can be trusted","outcome":"passed","status":0,"text":"","details":[]}
// stdout: {"type":"check","kind":"baseline","name":"@writes","file":"file","outcome":"failed","status":3,"text":"@writes differs from the baseline: 1 grew, 1 went away","details":["@writes[\"app\"] grew from 2 to 5 (+3, +150.0%)","@writes[\"gone\"] went away: it was 1"]}
// stdout: {"type":"change","name":"writes","function":"count","keys":["app"],"old":2,"new":5}
// stdout: {"type":"change","name":"writes","function":"count","keys":["gone"],"old":1,"new":null}
// stdout: {"type":"verdict","passed":false,"status":3}
// stdout: {"type":"assertion","file":"verdict_json.d","line":1,"column":53,"condition":"arg2 > 1","checked":5,"failed":4,"failures":[{"message":"","operands":[{"expression":"arg2","value":1}],"count":4,"timestamp","probe":"syscall:vmlinux:write:entry","pid":200,"tid":200,"execname":"app"}]}
// stdout: {"type":"end"}
// stdout: {"type":"header","version":1}
// stdout: {"type":"check","kind":"error","name":"the check runs","outcome":"failed","status":1,"text":"`absent
// stdout: {"type":"verdict","passed":false,"status":1}
