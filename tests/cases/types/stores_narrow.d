// A store cuts the value to the variable's width.
char c;
unsigned char b;
self short s;
this unsigned int u;
uint8_t table[int];

BEGIN
{
	c = 200;
	b = 255;
	b++;
	self->s = 0x18000;
	this->u = -1;
	table[0] = 250;
	table[0] += 10;
	printf("%d %d %d %d %d\n", (long)c, (long)b, (long)self->s, (long)this->u, (long)table[0]);
	exit(0);
}
// stdout: -56 0 -32768 4294967295 4
// stdout:
