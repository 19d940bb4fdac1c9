// print() shows the members that are not zero, with their names and types.
struct job { int id; int unused; struct { short low, high; } range; char name[8]; };

BEGIN
{
	this->job = (struct job *)alloca(sizeof (struct job));
	this->job->id = 7;
	this->job->range.high = 9;
	bcopy("make", this->job->name, 5);
	print(this->job);
	exit(0);
}
// stdout: 0xd400000000000000 = *
// stdout:                                             (struct job) {
// stdout:                                              .id = (int)7,
// stdout:                                              .range = (struct) {
// stdout:                                               .high = (short)9,
// stdout:                                              },
// stdout:                                              .name = (char [8]) [
// stdout:                                               (char)'m',
// stdout:                                               (char)'a',
// stdout:                                               (char)'k',
// stdout:                                               (char)'e',
// stdout:                                              ],
// stdout:                                             }
// stdout:
