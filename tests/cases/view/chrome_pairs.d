// Pairs nest by thread. One that crosses another is asynchronous, an end without its start is
// marked, and a start whose end the trace never offers is a plain event.
// run: dtq dump --format chrome pairs.csv | sed -E 's/"ts_us":[^{}]*"comm":"[a-z]*",//g'
// stdout: {"traceEvents":[
// stdout: {"ph":"M","pid":1,"tid":1,"name":"thread_name","args":{"name":"shop"}},
// stdout: {"ph":"M","pid":1,"tid":1,"name":"process_name","args":{"name":"shop"}},
// stdout: {"ph":"X","pid":1,"tid":1,"name":"request","cat":"event","ts":10.000,"dur":10.000,"args":{"id":8,"at end":{"id":8}}},
// stdout: {"ph":"b","pid":1,"tid":1,"name":"request","cat":"event","ts":0.000,"id":"0x1","args":{"id":7,"at end":{"id":7}}},
// stdout: {"ph":"e","pid":1,"tid":1,"name":"request","cat":"event","ts":40.000,"id":"0x1"},
// stdout: {"ph":"M","pid":1,"tid":2,"name":"thread_name","args":{"name":"mailer"}},
// stdout: {"ph":"i","pid":1,"tid":2,"name":"send","cat":"event","ts":50.000,"s":"t","args":{"id":7,"unopened":true}},
// stdout: {"ph":"i","pid":1,"tid":2,"name":"heartbeat","cat":"event","ts":70.000,"s":"t","args":{"id":9}},
// stdout: {"ph":"X","pid":1,"tid":1,"name":"send","cat":"event","ts":30.000,"dur":40.000,"args":{"id":7,"unfinished":true}},
// stdout: {"ph":"i","pid":1,"tid":2,"name":"boot_start","cat":"event","ts":60.000,"s":"t","args":{"id":9}}
// stdout: ],
// stdout: "displayTimeUnit":"ns","otherData":{"origin":"100000","losses":[]}}
