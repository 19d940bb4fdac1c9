// An aggregation can be read, even above its assignment, and reading adds no key.
END { printf("%d\n", aggval(@late[-1])); }
BEGIN /aggval(@n["a"]) == 0/ { @n["a"] = sum(-5); @n["b"] = sum(-2); @late[(uint32_t)-1] = count(); }
BEGIN { @mean = avg(10); @mean = avg(21); @h = quantize(1, 3); @h = quantize(900); normalize(@n, 2); }
BEGIN
{
	printf("%d %d %d %d\n", aggval(@n["a"]), aggval(@n["c"]), aggval(@mean), aggval(@h));
	printf("%d %d %d\n", aggsum(@n), aggmax(@n), agglen(@n));
	trunc(@n); trunc(@h); trunc(@mean);
}
BEGIN { printf("%d %d %d\n", aggsum(@n), aggmax(@n), agglen(@n)); exit(0); }
END { trunc(@late); }
// stdout: -5 0 15 4
// stdout: -7 -2 2
// stdout: 0 0 0
// stdout: 1
// stdout:
