// What is not declared becomes a double if one is ever stored in it, even further down.
int whole;
float narrow;
struct pair { float a; double b; } pair;

BEGIN { total = 0; copy = 0; table[1] = 2; }
END { printf("%g %g %g %d\n", total, copy, table[1], whole); }
BEGIN { total += 0.25; total++; total *= 2; copy = total / 2; table[1] /= 8.0; }
BEGIN { whole = 2.9; whole *= 1.75; narrow = 0.1; narrow += 1; }
BEGIN { pair.a = 0.1; pair.b = 0.1; pair.a += 1; printf("%.9f %.9f %.9f\n", narrow, pair.a, pair.b); }
BEGIN { self->x = 0.5; this->y = self->x--; printf("%g %g\n", self->x, this->y); exit(0); }
// stdout: 1.100000024 1.100000024 0.100000000
// stdout: -0.5 0.5
// stdout: 2.5 1.25 0.25 3
// stdout:
