// The flags that docs/formats.md#text-logs gives for Apache's and nginx's error logs, and for csvlog.
// run: show() { dtq -qr - --time-zone UTC "$@" -n 'event::: { printf("%Y|%s|%d|%S\n", walltimestamp, args->level, present(args->pid) ? pid : -1, args->message); }'; }
// run: printf '%s\n' '[Sat Mar 02 10:00:00 2024] [notice] resuming' '[Sat Mar 02 10:00:01.250000 2024] [core:error] [pid 10:tid 140000000000000] [client ::1:5000] AH00126: bad URI' | show --pattern '^\[(?P<time>[^]]+)\] \[(?:(?P<module>\w*):)?(?P<level>\w+)\] (?:\[pid (?P<pid>\d+)[^]]*\] )?(?:\[client (?P<client>[^]]+)\] )?(?P<message>.*)'
// run: printf '%s\n' '2024/03/02 10:00:00 [notice] 1#1: start' '2024/03/02 10:00:01 [error] 31#32: *46 no file, client: ::1' | show --pattern '^(?P<time>\S+ \S+) \[(?P<level>\w+)\] (?P<pid>\d+)#(?P<tid>\d+): (?:\*(?P<connection>\d+) )?(?P<message>.*)'
// run: printf '%s\n' '2024-03-02 10:00:00.250 UTC,"ann","shop",7,"[local]",65e2f8a0.7,1,"SELECT",2024-03-02 09:00:00 UTC,3/4,0,ERROR,22012,"two' 'lines",,,,,,"SELECT 1/0",,,"psql","client backend",,0' | show --columns time,user,database,pid,client,session,session_line,command,session_start,vxid,txid,level,sqlstate,message,detail,hint,query,query_position,context,statement,position,location,application,backend,leader_pid,query_id
// stdout: 2024 Mar  2 10:00:00|notice|-1|resuming
// stdout: 2024 Mar  2 10:00:01|error|10|AH00126: bad URI
// stdout:
// stdout: 2024 Mar  2 10:00:00|notice|1|start
// stdout: 2024 Mar  2 10:00:01|error|31|no file, client: ::1
// stdout:
// stdout: 2024 Mar  2 10:00:00|ERROR|7|two\nlines
// stdout:
// stderr: dtq: standard input: where an event has no pid or tid, they are 0; --pid-column and --tid-column say where to find them
