// An undeclared variable or key is as wide as the widest thing that is stored in it or added to it.
BEGIN
{
	total = 0; self->large = 0; copy = 0; sizes["a"] = 0; @keys[0] = count();
	total += 3000000000; total += 3000000000;
	self->large = 0xffffffffffffffffULL;
	copy = total;
	sizes["a"] += total;
	@keys[total] = count();
	doubled = 2000000000;
	doubled *= 2;
	printf("%d %u %d %d %d\n", total, self->large, copy, sizes["a"], doubled);
	printa("%d\n", @keys);
	exit(0);
}
// stdout: 6000000000 18446744073709551615 6000000000 6000000000 4000000000
// stdout: 0
// stdout: 6000000000
// stdout:
