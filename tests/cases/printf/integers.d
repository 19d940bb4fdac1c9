// Integer conversions take C's flags and widths, and their size from the argument.
BEGIN
{
	printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%.3d] [%i]\n", 42, 42, -42, 42, 42, 7, -1);
	printf("[%x] [%X] [%#x] [%o] [%#o] [%#06x]\n", 255, 255, 255, 8, 8, 255);
	printf("[%x] [%x] [%x] [%x]\n", (char)-1, (short)-1, -1, -1L);
	printf("[%u] [%u] [%d] [%lld]\n", -1, -1L, 4294967295u, 1LL << 40);
	printf("[%*d] [%-*d] [%.*d] [%c] [100%%]\n", 4, 1, 4, 2, 3, 3, 'x');
	printf("[%p]\n", (void *)0xabc);
	exit(0);
}
// stdout: [   42] [42   ] [-0042] [+42] [ 42] [007] [-1]
// stdout: [ff] [FF] [0xff] [10] [010] [0x00ff]
// stdout: [ff] [ffff] [ffffffff] [ffffffffffffffff]
// stdout: [4294967295] [18446744073709551615] [4294967295] [1099511627776]
// stdout: [   1] [2   ] [003] [x] [100%]
// stdout: [abc]
// stdout:
