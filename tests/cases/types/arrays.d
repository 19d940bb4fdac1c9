// A scalar array starts zeroed, and takes constant and computed indexes.
int row[4];
short grid[2][3];
char name[8];

BEGIN
{
	i = 2;
	row[i] = 5;
	row[i + 1] = row[i] * 2;
	grid[1][i] = 9;
	name[0] = 'h';
	name[1] = 'i';
	printf("%d %d %d %d\n", row[0], row[2], row[3], *(row + 3));
	printf("%d %d %d\n", grid[1][2], grid[0][2], sizeof (grid));
	printf("%s %d\n", name, name == "hi");
	exit(0);
}
// stdout: 0 5 10 10
// stdout: 9 0 12
// stdout: hi 1
// stdout:
