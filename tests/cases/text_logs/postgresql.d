// run: show() { dtq -qr ../../traces/postgresql.log "$@"; }
// run: show -n 'event::: { printf("%Y|%d|%s|%s\n", walltimestamp, pid, args->level, args->message); }'
// run: show -n 'event::: /args->level == "ERROR"/ { printf("%s|%s|%s|%s\n", args->user, args->database, args->detail, args->statement); } event::: /present(args->duration_ms)/ { printf("%g\n", args->duration_ms); }'
// Another prefix, and a zone that has no name.
// run: echo '2024-03-02 10:00:00 -03:10.0.0.1(5000):ann@shop:[9]:FATAL:  no entry' | dtq -qr - -n 'event::: { printf("%Y|%d|%s|%s|%s\n", walltimestamp, pid, args->user, args->database, args->prefix); }'
// stdout: 2024 Mar  2 10:00:00|71|LOG|database system is ready to accept connections
// stdout: 2024 Mar  2 10:00:01|80|ERROR|duplicate key value violates unique constraint "items_pkey"
// stdout: 2024 Mar  2 10:00:02|81|LOG|duration: 12.500 ms  statement: select 1
// stdout:
// stdout: ann|shop|Key (id)=(1) already exists.|insert into items
// stdout:   values (1);
// stdout: 12.5
// stdout:
// stdout: 2024 Mar  2 13:00:00|9|ann|shop|:10.0.0.1(5000):ann@shop:[9]:
// stdout:
