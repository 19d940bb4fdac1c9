// Children share their parent's table until they change it. Copies would take 2 GB.
// run: (for fd in {3..5000}; do echo "1 creat(\"/f$fd\", 0) = $fd"; done; for pid in {2..5000}; do echo "1 fork() = $pid"; echo "$pid close($pid) = 0"; done) | dtq -qr - -x statesize=64m -n 'syscall::close:entry /pid == 4321/ { printf("%s %s", fds[arg0].fi_name, fds[arg0 - 1].fi_name); }'
// stdout: f4321 f4320
