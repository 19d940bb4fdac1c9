// The built-in types have the sizes of a 64-bit Linux.
BEGIN
{
	printf("%d %d %d %d %d\n", sizeof (char), sizeof (short), sizeof (int), sizeof (long),
	    sizeof (long long));
	printf("%d %d %d %d\n", sizeof (int8_t), sizeof (uint16_t), sizeof (int32_t), sizeof (uint64_t));
	printf("%d %d %d %d\n", sizeof (void *), sizeof (uintptr_t), sizeof (size_t), sizeof (pid_t));
	printf("%d %d %d\n", sizeof (string), sizeof ("abc"), sizeof (int [5]));
	x = 1;
	printf("%d %d\n", sizeof (x++), x);
	exit(0);
}
// stdout: 1 2 4 8 8
// stdout: 1 2 4 8
// stdout: 8 8 8 4
// stdout: 256 4 20
// stdout: 4 1
// stdout:
