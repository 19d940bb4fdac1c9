// A struct is copied by value, in every kind of variable.
struct point { int x, y; };
struct shape { string name; struct point corner[2]; };
struct shape a;

BEGIN
{
	a.name = "box";
	a.corner[1].y = 7;
	b = a;
	self->c = a;
	this->d = a;
	shapes["key"] = a;
	a.name = "changed";
	a.corner[1].y++;
	shapes["key"].corner[1].y += 10;
	printf("%s %d %d\n", a.name, a.corner[0].x, a.corner[1].y);
	printf("%s %d, %s %d\n", b.name, b.corner[1].y, self->c.name, self->c.corner[1].y);
	printf("%s %d, ", this->d.name, this->d.corner[1].y);
	printf("%s %d\n", shapes["key"].name, shapes["key"].corner[1].y);
	exit(0);
}
// stdout: changed 0 8
// stdout: box 7, box 7
// stdout: box 7, box 17
// stdout:
