// run: read_it() { dtq -qr - -n 'event::: { @ = count(); }'; }
// run: printf '\n\033[31mred\ttext\nmore\n' | read_it
// run: printf '1,2,3,4\n5,6,7,8\n' | read_it
// run: printf '%s\n' banner and more 'Mar  2 10:00:00 host app: text' | read_it
// run: printf '\177ELF\002\000\000' | read_it
// These are only a little like logs.
// run: printf 'CC=gcc\nPREFIX=/usr\n' | read_it
// run: printf '2024-03-02T10:00:00Z INFO server: started\n' | read_it
// run: printf '2024-03-02T10:00:00Z started the server\n' | read_it
// A title like a line of a log leaves a table a table.
// run: printf 'run=3 seed=5\nhost=a mode=b\nx,y\n1,2\n3,4\n5,6\n' | dtq -qr - -n 'event::: { @ = sum(args->y); }'
// One log that quotes another is the outer one.
// run: echo 'Mar  2 10:00:00 host nginx: ::1 - - [02/Mar/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5' | dtq -qr - -n 'event::: { trace(args->program); }'
// stdout:
// stdout:                12
// stdout: nginx
// stderr: dtq: error: standard input is in no format that dtq reads. Its first line is `\x1b[31mred\ttext`. `--read-as lines` reads each line, and `--pattern '(?P<NAME>\S+) ...'` its fields
// stderr: dtq: error: standard input is in no format that dtq reads. Its first line is `1,2,3,4`. If it is a table, name its 4 columns as in `--columns a,b,c,...`, or give `--read-as csv` if that line is its header
// stderr: dtq: error: standard input is in no format that dtq reads. Its first line is `banner`. `--read-as syslog` reads those of its lines that have that format
// stderr: dtq: error: standard input is in no format that dtq reads. It begins with `\x7fELF\x02\x00\x00`. Text must be UTF-8 or have a byte-order mark, and `--read-as FORMAT` names a format that the content does not tell
// stderr: dtq: error: standard input is in no format that dtq reads. Its first line is `CC=gcc`. `--read-as lines` reads each line, and `--pattern '(?P<NAME>\S+) ...'` its fields
// stderr: dtq: error: standard input is in no format that dtq reads. Its first line is `2024-03-02T10:00:00Z INFO server: started`. `--read-as lines` reads each line, and `--pattern '(?P<NAME>\S+) ...'` its fields
// stderr: dtq: error: standard input is in no format that dtq reads. Its first line is `2024-03-02T10:00:00Z started the server`. `--read-as lines` reads each line, and `--pattern '(?P<NAME>\S+) ...'` its fields
// stderr: dtq: standard input: the header is on line 3; what is above it was passed over
