// An associative array has an element for each tuple of keys; an absent one reads as 0.
BEGIN
{
	size["a", 1] = 10;
	size["a", 2] = 20;
	size[strjoin("", "a"), 1]++;
	printf("%d %d %d\n", size["a", 1], size["a", 2], size["b", 1]);
	size["a", 1] = 0;
	printf("%d %d\n", size["a", 1], size["a", 2]);
	pair["ab", "c"] = "first";
	pair["a", "bc"] = "second";
	printf("%s %s\n", pair["ab", "c"], pair["a", "bc"]);
	exit(0);
}
// stdout: 11 20 0
// stdout: 0 20
// stdout: first second
// stdout:
