// With -q, trace() prints bare values.
BEGIN
{
	trace(-1); trace(" "); trace((unsigned char)200); trace(" "); trace(1L << 40);
	exit(0);
}
// stdout: -1 200 1099511627776
