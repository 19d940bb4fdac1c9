// These count the firings of other probes, so any trace that has those has them.
// args: -q -r offsets.strace
sysinfo:genunix:: { @[probename] = sum(arg0); }
syscall::write:return { @["returned by write"] = sum(arg0); }
// stdout:
// stdout:   sysvfork                                                          1
// stdout:   sysfork                                                           2
// stdout:   nthreads                                                          3
// stdout:   syswrite                                                          4
// stdout:   sysread                                                           5
// stdout:   returned by write                                                14
// stdout:   readch                                                           15
// stdout:   writech                                                          24
