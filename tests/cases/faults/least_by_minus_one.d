// The least integer divided by -1 wraps around, where the machine would trap.
BEGIN { least = 1L << 63; minus = -1; }
BEGIN { printf("%d\n", least / minus); }
BEGIN { printf("%d\n", least % minus); }
BEGIN { exit(0); }
// stdout: -9223372036854775808
// stdout: 0
// stdout:
