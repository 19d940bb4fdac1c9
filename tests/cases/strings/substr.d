// substr() counts a negative start or length from the end, and stays inside the string.
BEGIN
{
	s = "abcdef";
	printf("[%s] [%s] [%s]\n", substr(s, 2), substr(s, 1, 3), substr(s, 4, 100));
	printf("[%s] [%s] [%s]\n", substr(s, -2), substr(s, 1, -2), substr(s, -4, -1));
	printf("[%s] [%s] [%s]\n", substr(s, 6), substr(s, 2, 0), substr(s, 4, -3));
	printf("[%s] [%s]\n", substr(s, -100), substr(s, -8, 4));
	exit(0);
}
// stdout: [cdef] [bcd] [ef]
// stdout: [ef] [bcd] [cde]
// stdout: [] [] []
// stdout: [abcdef] [ab]
// stdout:
