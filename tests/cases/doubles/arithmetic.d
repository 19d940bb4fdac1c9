// The variables keep the compiler from working these out itself; the second lines let it.
BEGIN { a = 7; b = 2; x = 1.5; big = 18446744073709551615; }
BEGIN { printf("%d %g %g %g %g %g\n", a / b, a / 2.0, (double)a / b, x * b - 1, -x, x / 0); }
BEGIN { printf("%d %g %g %g %g %g\n", 7 / 2, 7 / 2.0, (double)7 / 2, 1.5 * 2 - 1, -1.5, 1.5 / 0); }
BEGIN { printf("%g %g %g %g %g %d\n", 1e-3, .5, 2., 1E+2, 0.1f * 1e8, 0x1e-3); }
BEGIN { printf("%d%d%d%d%d%d %d %d\n", x < b, x <= 1.5, x > b, x >= 1.5, x == 1.5, x != 1.5, !x, x && 0.0); }
BEGIN /x - 1.5/ { printf("never\n"); }
BEGIN { printf("%d %d %u %g %.0f\n", (int)x, (int)-x, (uint64_t)(x * 1e19), a > b ? x : b, (double)big); }
// The difference of two clocks may be negative.
BEGIN { early = (uint64_t)5; printf("%g\n", (early - (uint64_t)a) / 1e3); }
BEGIN { nan = 0 / (x - x); printf("%d%d%d %f %e %5g %f\n", nan == nan, nan != nan, nan < 1, nan, -nan, nan, -1 / 0.0); }
BEGIN { printf("[%8.2f] [%-8.2f] [%+08.2f] [%e] [%G] [%.1f] [%.*f]\n", x, x, x, x, 1e-10, a, 3, x); }
BEGIN { trace(0.1 + 0.2); printf("\n"); exit(0); }
// stdout: 3 3.5 3.5 2 -1.5 inf
// stdout: 3 3.5 3.5 2 -1.5 inf
// stdout: 0.001 0.5 2 100 1e+07 27
// stdout: 110110 0 0
// stdout: 1 -1 15000000000000000000 1.5 18446744073709551616
// stdout: -0.002
// stdout: 010 nan nan   nan -inf
// stdout: [    1.50] [1.50    ] [+0001.50] [1.500000e+00] [1E-10] [7.0] [1.500]
// stdout: 0.30000000000000004
// stdout:
