// An integer literal has the first type that holds it and that its suffix allows.
BEGIN
{
	printf("%d %d %d %d\n", 10, 010, 0x1F, 0XfF);
	printf("%d %d %d %d\n", sizeof (2147483647), sizeof (4294967296), sizeof (1L), sizeof (1ull));
	printf("%d %d\n", sizeof (0xffffffff), 0xffffffff > 0);
	printf("%u %d\n", 18446744073709551615, 9223372036854775807);
	printf("%d %d %d %d\n", 'a', '\n', '\101', '\x7f');
	exit(0);
}
// stdout: 10 8 31 255
// stdout: 4 8 8 8
// stdout: 4 1
// stdout: 18446744073709551615 9223372036854775807
// stdout: 97 10 65 127
// stdout:
