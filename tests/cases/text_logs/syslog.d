// run: dtq -qr ../../traces/syslog.log --year 2023 -n 'event::: { printf("%Y|%s|%s|%d|%s\n", walltimestamp, args->host, args->program, present(args->pid) ? args->pid : -1, args->message); }'
// run: dtq -qr ../../traces/rfc5424.log -n 'event::: /present(args->level)/ { printf("%Y|%s.%s|%s|%s|%s|%s\n", walltimestamp, args->facility, args->level, args->program, args->msgid, args->data, args->message); } event::: /!present(args->level)/ { printf("%s %d %s\n", execname, pid, args->message); }'
// stdout: 2023 Dec 31 23:59:58|shop|sshd|812|Accepted publickey for ann
// stdout: 2023 Dec 31 23:59:59|shop|kernel|-1|[   12.345678] eth0: link up
// stdout: 2024 Jan  1 00:00:01|shop|app|90|it failed:
// stdout: no such file
// stdout: 2024 Jan  1 00:00:02|shop||-1|last message repeated 2 times
// stdout: 2024 Jan  1 00:00:03|shop|cron|7|session opened
// stdout:
// stdout: 2024 Mar  2 09:00:00|local4.notice|app|LOGIN|[who@1 name="a\"]b"][at@1 desk="7"]|ann came in
// stdout: 2024 Mar  2 09:00:01|user.err||||no program
// stdout: systemd 1 Started app.service.
// stdout:
// stderr: dtq: ../../traces/syslog.log: times without a zone are taken as UTC; --time-zone gives another
// stderr: dtq: ../../traces/syslog.log: a date without a year is taken to be from three months before the one above it to eight months after, which puts some in another year
// stderr: dtq: ../../traces/rfc5424.log: where an event has no pid or tid, they are 0; --pid-column and --tid-column say where to find them
// stderr: dtq: ../../traces/rfc5424.log: where an event has no name for its process, execname is <unknown>; --comm-column says where to find it
