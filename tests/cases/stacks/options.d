// ustackframes is the default for the number of frames.
// args: -q -r frames.strace -x ustackframes=1 -x stackindent=2
syscall::close:entry { ustack(); setopt("stackindent", "4"); ustack(2, 100); }
// stdout:
// stdout:   libc.so.6`close+0x7
// stdout:
// stdout:     libc.so.6`close+0x7
// stdout:     app`0x1400
// stdout:
