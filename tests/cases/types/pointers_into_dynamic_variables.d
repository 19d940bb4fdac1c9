// A pointer into an element sees the whole element, and one into `self->` keeps to its thread.
// args: -q -r ../probes/files.strace
struct s { int a[4]; char c[8]; int one[1]; int bits : 3; };
struct s v[int];
self struct s own;

BEGIN
{
	v[0].a[1] = 5;
	v[0].c[1] = 'b';
	v[0].c[2] = 'c';
	v[0].one[0] = 9;
	this->p = &v[0].a[0];
	printf("%d %s %d %d\n", this->p[1], stringof (&v[0].c[1]), v[0].one[0], v[0].bits = 7);
	self->own.a[1] = 6;
	kept = &self->own.a[1];
}

syscall::read:entry { printf("%d %d\n", *kept, self->own.a[1]); }
// stdout: 5 bc 9 -1
// stdout: 6 0
// stdout:
