// The same name is three variables, and the name of an addition is free for a variable.
BEGIN
{
	x = 1;
	self->x = "two";
	this->x = 3;
	recorded = 4;
	toupper = 5;
	printf("%d %s %d %d %d\n", x, self->x, this->x, recorded, toupper);
	exit(0);
}
// stdout: 1 two 3 4 5
// stdout:
