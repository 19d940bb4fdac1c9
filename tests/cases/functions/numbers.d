// The byte-order functions swap their own width, and a device number has 20 bits of minor.
BEGIN
{
	printf("%x %x %x\n", htons(0x1122), htonl(0x11223344), htonll(0x1122334455667788));
	printf("%x %x %x\n", ntohs(0xff1122), ntohl(0x11223344), ntohll(0x1122334455667788));
	printf("%d %d\n", getmajor(259 << 20 | 300), getminor(259 << 20 | 300));
	exit(0);
}
// stdout: 2211 44332211 8877665544332211
// stdout: 2211 44332211 8877665544332211
// stdout: 259 300
// stdout:
