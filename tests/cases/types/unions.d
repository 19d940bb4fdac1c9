// The members of a union share their bytes, least significant first.
union word { uint32_t all; uint16_t half[2]; uint8_t byte[4]; } w;

BEGIN
{
	w.all = 0x11223344;
	printf("%x %x %x\n", w.half[1], w.byte[0], w.byte[3]);
	w.byte[1] = 0xff;
	printf("%x\n", w.all);
	exit(0);
}
// stdout: 1122 44 11
// stdout: 1122ff44
// stdout:
