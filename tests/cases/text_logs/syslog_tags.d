// run: printf 'Mar  2 10:00:00 host %s\n' 'Text Editor[14]: saved' 'guard[129] ([18]): denied' 'syslogd 1.4.1: restart.' 'Bezel 2.10[9]: lit' 'last message repeated 2 times' 'no such file: a' 'error 5: b' 'could not read the item[3]: c' | dtq -qr - -n 'event::: { printf("%s|%d|%s\n", args->program, present(args->pid) ? args->pid : -1, args->message); }'
// stdout: Text Editor|14|saved
// stdout: guard|129|([18]): denied
// stdout: syslogd 1.4.1|-1|restart.
// stdout: Bezel 2.10|9|lit
// stdout: |-1|last message repeated 2 times
// stdout: |-1|no such file: a
// stdout: |-1|error 5: b
// stdout: |-1|could not read the item[3]: c
// stdout:
