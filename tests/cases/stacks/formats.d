// %k gives each frame the width, and with `-` also indents by it.
// args: -q -r frames.strace
syscall::write:entry { @[ustack(2)] = count(); }
syscall::close:entry { printf("[%k][%24k][%-4k]%a %A\n", ustack(1), ustack(1), ustack(1), 16, ucaller); }
END { printa("%k%@d\n", @); }
// stdout: [
// stdout: libc.so.6`close+0x7
// stdout: ][
// stdout:      libc.so.6`close+0x7
// stdout: ][
// stdout:     libc.so.6`close+0x7
// stdout: ]0x10 app`0x1400
// stdout:
// stdout: libc.so.6`write+0x14
// stdout: app`Log::emit(int)+0x2c
// stdout: 2
// stdout:
