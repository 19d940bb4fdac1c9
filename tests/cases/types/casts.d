// A cast cuts a value to the type's width, and extends it by the type's sign.
BEGIN
{
	x = 0x1234567890abcdef;
	printf("%d %d\n", (long)(char)x, (long)(unsigned char)x);
	printf("%d %d\n", (long)(short)x, (long)(unsigned short)x);
	printf("%d %d\n", (long)(int)x, (long)(unsigned int)x);
	printf("%d %d\n", (long)(char)0x1ef, (long)(unsigned char)-17);
	printf("%u %x\n", (uint64_t)(int8_t)x, (uintptr_t)(char *)x);
	exit(0);
}
// stdout: -17 239
// stdout: -12817 52719
// stdout: -1867788817 2427178479
// stdout: -17 239
// stdout: 18446744073709551599 1234567890abcdef
// stdout:
