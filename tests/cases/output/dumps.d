// tracemem() dumps bytes, all or the first few, and trace() dumps a struct.
struct pair { int a; int b; } pair;

BEGIN
{
	this->bytes = alloca(32);
	bcopy("twenty bytes of text", this->bytes, 20);
	tracemem(this->bytes, 24);
	tracemem(this->bytes, 24, 6);
	pair.b = 0x4142;
	trace(pair);
	exit(0);
}
// stdout:
// stdout:              0  1  2  3  4  5  6  7  8  9  a  b  c  d  e  f  0123456789abcdef
// stdout:          0: 74 77 65 6e 74 79 20 62 79 74 65 73 20 6f 66 20  twenty bytes of $
// stdout:         10: 74 65 78 74 00 00 00 00                          text....
// stdout:
// stdout:              0  1  2  3  4  5  6  7  8  9  a  b  c  d  e  f  0123456789abcdef
// stdout:          0: 74 77 65 6e 74 79                                twenty
// stdout:
// stdout:              0  1  2  3  4  5  6  7  8  9  a  b  c  d  e  f  0123456789abcdef
// stdout:          0: 00 00 00 00 42 41 00 00                          ....BA..
// stdout:
