// A stack prints below the line of its probe, and a name in a column of 50.
// args: -r frames.strace
syscall::write:entry { printf("text"); ustack(2); }
syscall::close:entry { jstack(); ufunc(ucaller); umod(ucaller); func(0x10); }
// stdout: CPU     ID                    FUNCTION:NAME
// stdout:   -    970                      write:entry text
// stdout:               libc.so.6`write+0x14
// stdout:               app`Log::emit(int)+0x2c
// stdout:
// stdout:   -    970                      write:entry text
// stdout:               libc.so.6`write+0x14
// stdout:               app`Log::emit(int)+0x2c
// stdout:
// stdout:   -     86                      close:entry $
// stdout:               libc.so.6`close+0x7
// stdout:               app`0x1400
// stdout:               [unknown]
// stdout:   app`0x1400                                          app                                                 0x10                                              $
// stdout:
// stderr: dtq: the script matched 2 probes
