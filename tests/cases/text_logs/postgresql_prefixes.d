// run: log() { printf '2024-03-02 10:00:00 UTC%s\n' "$@"; }
// run: show() { dtq -qr - -n 'event::: { printf("%s|%s|%s|%s\n", args->user, args->database, args->level, args->message); }'; }
// run: log ' [1]: [2-1] user=ann,db=shop LOG:  a' ' [1]: db=shop,usr=bob@corp,app=psql@box ERROR:  user=eve' | show
// One space may follow the level.
// run: log ':10.0.0.1:ann@shop:[7]:LOG: statement: SELECT 1 -- ERROR:  no' | show
// Alone, that does not make a log PostgreSQL's.
// run: log ' ERROR: it broke' | show
// stdout: ann|shop|LOG|a
// stdout: bob@corp|shop|ERROR|user=eve
// stdout:
// stdout: ann|shop|LOG|statement: SELECT 1 -- ERROR:  no
// stdout:
// stderr: dtq: error: standard input is in no format that dtq reads. Its first line is `2024-03-02 10:00:00 UTC ERROR: it broke`. `--read-as lines` reads each line, and `--pattern '(?P<NAME>\S+) ...'` its fields
// status: 1
