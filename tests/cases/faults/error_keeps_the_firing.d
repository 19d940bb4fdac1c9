// ERROR sees the faulting thread's facts and leaves the firing as it was. Every END clause runs.
// args: -q -r ../probes/family.strace
BEGIN { zero = 0; }
proc:::start /n++ == 0/ { trace(strtok("a b", " ")); parent = ppid; this->go = 1; }
proc:::start /this->go/ { trace(1 / zero); }
proc:::start /this->go/ { trace(strtok(NULL, " ")); }
ERROR /parent/ { printf(" %d ", ppid == parent); parent = 0; }
END { trace(1 / zero); }
ERROR /arg1 == 2/ { exit(0); }
END { trace(" last"); }
// stdout: a 1 b last
// stderr: dtq: error: error_keeps_the_firing.d:5:33: in proc:vmlinux::start: divide-by-zero
// stderr: dtq: ../probes/family.strace: the log ends while its command is still running
// stderr: dtq: error: error_keeps_the_firing.d:8:13: in dtrace:::END: divide-by-zero
