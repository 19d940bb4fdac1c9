// Only operands that were evaluated are shown, and each is evaluated once.
BEGIN { n = 0; p = (int *)0; self->unset = "x"; self->unset = 0; }
BEGIN { assert(n++ > 5 && *p == 1); printf("%d\n", n); }
BEGIN { assert(!n); assert(n - 2 > 0); assert(self->unset != NULL); assert((uint64_t)-n < 3); }
BEGIN { assert(n == 1, "%d", 1 / (n - 1)); exit(0); }
// stdout: 1
// stdout:
// stderr: dtq: operands.d:3:9: assertion `n++ > 5 && *p == 1` failed: n++ = 0, in BEGIN
// stderr: dtq: operands.d:4:9: assertion `!n` failed: n = 1, in BEGIN
// stderr: dtq: operands.d:4:21: assertion `n - 2 > 0` failed: n - 2 = -1, in BEGIN
// stderr: dtq: operands.d:4:40: assertion `self->unset != NULL` failed: self->unset = 0, in BEGIN
// stderr: dtq: operands.d:4:69: assertion `(uint64_t)-n < 3` failed: (uint64_t)-n = 18446744073709551615, in BEGIN
// status: 3
