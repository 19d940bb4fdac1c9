// strace -y tells what a descriptor is, though the log lacks its open.
// run: echo '7 read(5</etc/a\76b>, "", 9) = 0' | dtq -qr - -n 'syscall::read:entry { trace(fds[arg0].fi_pathname); }'
// stdout: /etc/a>b
