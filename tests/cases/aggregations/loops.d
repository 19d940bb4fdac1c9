// Loops nest, follow the sort options, and see the keys that were there when they began.
BEGIN { @a["x", 1] = sum(30); @a["y", 2] = sum(10); @b[7] = count(); @b[8] = count(); zero = 0; }
BEGIN
{
	for (this->name, this->n : @a)
		for (this->m : @b)
			printf("%s %d %d\n", this->name, this->n, this->m);
	for (this->m : @b) { @b[this->m + 10] = count(); }
	setopt("aggsortrev");
}
BEGIN { for (this->m : @b) printf("%d ", this->m); printf("\n"); }
// A fault drops all of the clause's output, and leaves the next loop whole.
BEGIN { for (this->m : @b) printf("lost %d\n", 1 / (this->m - 8)); }
BEGIN { for (this->name, this->n : @a) printf("%s\n", this->name); trunc(@a); trunc(@b); exit(0); }
// stdout: y 2 7
// stdout: y 2 8
// stdout: x 1 7
// stdout: x 1 8
// stdout: 18 17 8 7 $
// stdout: x
// stdout: y
// stdout:
// stderr: dtq: error: loops.d:13:48: in dtrace:::BEGIN: divide-by-zero
