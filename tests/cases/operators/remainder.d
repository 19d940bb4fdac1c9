// Division rounds towards 0. A remainder has the sign of the dividend.
BEGIN
{
	seven = 7;
	two = 2;
	printf("%d %d %d %d\n", seven / two, -seven / two, seven / -two, -seven / -two);
	printf("%d %d %d %d\n", seven % two, -seven % two, seven % -two, -seven % -two);
	printf("%d %d %d %d\n", 7 % 2, -7 % 2, 7 % -2, -7 % -2);
	exit(0);
}
// stdout: 3 -3 -3 3
// stdout: 1 -1 1 -1
// stdout: 1 -1 1 -1
// stdout:
