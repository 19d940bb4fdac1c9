// A total that does not fit in 64 bits is an error.
BEGIN
{
	@ = sum(0xfffffffffffffff0ULL); @ = sum(0xfffffffffffffff0ULL);
	exit(0);
}
// stderr: dtq: error: overflow: `@` comes to 36893488147419103200, which does not fit in 64 bits; normalize() can divide it
// status: 1
