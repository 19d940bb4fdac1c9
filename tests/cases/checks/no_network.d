// run: dtq check -s no_network -r network.strace 2>/dev/null
// run: dtq check -s no_network -r network.strace allow_loopback=1
// run: dtq check -s no_network -r old.strace
// stdout: ATTEMPTS  NAME             SYSCALL    ADDRESS
// stdout:        1  app              bind       127.0.0.2:8080
// stdout:        1  app              connect    [2001:db8::1]:443
// stdout:        1  app              connect    [::1]:80
// stdout:        1  app              connect    [::ffff:127.0.0.1]:80
// stdout:        1  app              listen     0.0.0.0:0
// stdout:        1  app              sendmsg    192.0.2.2:53
// stdout:        1  app              sendto     192.0.2.1:53
// stdout:        1  app              socket     family 17
// stdout:
// stdout: ATTEMPTS  NAME             SYSCALL    ADDRESS
// stdout:        1  app              connect    [2001:db8::1]:443
// stdout:        1  app              listen     0.0.0.0:0
// stdout:        1  app              sendmsg    192.0.2.2:53
// stdout:        1  app              sendto     192.0.2.1:53
// stdout:        1  app              socket     family 17
// stdout:
// stdout:
// stderr: FAILED: no_network:131: assertion `... used the network: ...` failed 5 times
// stderr:   | app used the network: connect [2001:db8::1]:443, in syscall:vmlinux:connect:entry, by app (pid 100, tid 100)
// stderr:   | app used the network: sendto 192.0.2.1:53, in syscall:vmlinux:sendto:entry, by app (pid 100, tid 100)
// stderr:   | app used the network: sendmsg 192.0.2.2:53, in syscall:vmlinux:sendmsg:entry, by app (pid 100, tid 100)
// stderr:   | app used the network: listen 0.0.0.0:0, in syscall:vmlinux:listen:entry, by app (pid 100, tid 100)
// stderr:   | app used the network: socket family 17, in syscall:vmlinux:socket:entry, by app (pid 100, tid 100)
// stderr: dtq: failed 1 of 2 checks (status 3)
// stderr: dtq: passed 2 checks
