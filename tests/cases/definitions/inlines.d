// An inline is evaluated where it is used, converts to its type, and may take parameters.
int n;
inline int TWICE = n * 2;
inline char LOW = 0x141;
inline string GREETING = "hello";
inline string sign[int x] = x < 0 ? "minus" : x > 0 ? "plus" : "zero";
inline int larger[int a, int b] = a > b ? a : b;

BEGIN
{
	n = 2;
	printf("%d ", TWICE);
	n = 5;
	printf("%d %d %s\n", TWICE, LOW + 0, GREETING);
	printf("%s %s %d\n", sign[-n], sign[0], larger[larger[1, 7], n]);
	exit(0);
}
// stdout: 4 10 65 hello
// stdout: minus zero 7
// stdout:
