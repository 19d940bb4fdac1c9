// A global keeps its value from clause to clause, and a declared one starts at 0.
int untouched;

BEGIN { total = 1; }
BEGIN { total += 2; exit(0); }
END { printf("%d %d\n", total, untouched); }
// stdout: 3 0
// stdout:
