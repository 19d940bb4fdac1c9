// Ticks that fall together fire in the script's order, and exit() in one ends the trace there.
// args: -q -r gaps.strace
tick-2s { printf("2s\n"); }
tick-1s { printf("1s\n"); }
tick-3s { printf("3s\n"); exit(0); }
syscall:::entry { printf("close(%d)\n", arg0); }
// stdout: close(1)
// stdout: 1s
// stdout: close(2)
// stdout: 2s
// stdout: 1s
// stdout: 1s
// stdout: 3s
// stdout:
