// Numbers become digits and back, in any base, and ASCII letters change case.
BEGIN
{
	printf("%s %s %s\n", lltostr(0), lltostr(-42), lltostr(1L << 63));
	printf("%s %s %s\n", lltostr(255, 16), lltostr(8, 8), lltostr(5, 2));
	printf("%d %d %d %d\n", strtoll("-12ab"), strtoll("ff", 16), strtoll("0x10", 16), strtoll("x"));
	printf("%s %s\n", toupper("Mixed-1"), tolower("Mixed-1"));
	exit(0);
}
// stdout: 0 -42 -9223372036854775808
// stdout: 0xff 010 101
// stdout: -12 255 16 0
// stdout: MIXED-1 mixed-1
// stdout:
