// Pointer arithmetic counts elements, and stores through a pointer reach the object.
struct pair { int a; int b; } pair;

BEGIN
{
	this->p = (int *)alloca(16);
	this->p[0] = 10;
	this->p[3] = 40;
	this->q = this->p + 3;
	printf("%d %d %d\n", *this->q, this->q - this->p, (char *)this->q - (char *)this->p);
	this->q--;
	*this->q = 30;
	printf("%d %d %d\n", this->p[2], this->q > this->p, this->q[-2]);
	printf("%d\n", ((struct pair *)this->q)->b);
	*&pair.b = 6;
	printf("%d\n", pair.b);
	exit(0);
}
// stdout: 40 3 12
// stdout: 30 1 10
// stdout: 40
// stdout: 6
// stdout:
