// %k gives each frame the width, and with `-` also indents by it.
// args: -q -r frames.strace
syscall::write:entry { @[ustack(2)] = count(); }
syscall::close:entry { printf("[%k][%24k][%-4k]%a %A\n", ustack(1), ustack(1), ustack(1), 16, ucaller); }
END { printa("%k%@d\n", @); }
