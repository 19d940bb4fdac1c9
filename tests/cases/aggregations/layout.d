// Rows are sorted by value and then by key; strings are set left and numbers right.
BEGIN
{
	@["pear", 1] = sum(5);
	@["apple", 2] = sum(5);
	@["apple", 1] = sum(5);
	@["fig", 3] = sum(-1);
	@["date", 4] = sum(100);
	exit(0);
}
// stdout:
// stdout:   fig                                                       3               -1
// stdout:   apple                                                     1                5
// stdout:   apple                                                     2                5
// stdout:   pear                                                      1                5
// stdout:   date                                                      4              100
