// alloca() gives zeroed bytes, and bcopy() fills them.
BEGIN
{
	this->buffer = (char *)alloca(8);
	printf("%d\n", *(long *)this->buffer);
	bcopy("abcdef", this->buffer, 3);
	bcopy(this->buffer, this->buffer + 3, 2);
	printf("%s\n", stringof (this->buffer));
	exit(0);
}
// stdout: 0
// stdout: abcab
// stdout:
