// ustackframes is the default for the number of frames.
// args: -q -r frames.strace -x ustackframes=1 -x stackindent=2
syscall::close:entry { ustack(); setopt("stackindent", "4"); ustack(2, 100); }
