// With a position, the separator is one whole string and empty parts count. A loop's is a set.
BEGIN
{
	printf("[%s] [%s] [%s]\n", split("/a//b", "/", 0), split("/a//b", "/", 1), split("/a//b", "/", 3));
	printf("[%s] [%s] [%s]\n", split("/a//b", "/", -1), split("/a//b", "/", -2), split("/a//b", "/", -4));
	printf("%d %d\n", split("/a//b", "/", 4) == NULL, split("/a//b", "/", -5) == NULL);
	printf("[%s] [%s] [%s]\n", split("a, b,c", ", ", 1), split("aaa", "aa", -1), split("", ",", 0));
	printf("%d\n", split("a", ",", -9223372036854775807 - 1) == NULL);
	for (this->word : split("a, b,c", ", "))
		printf("<%s>", this->word);
	exit(0);
}
// stdout: [] [a] [b]
// stdout: [b] [] []
// stdout: 1 1
// stdout: [b,c] [a] []
// stdout: 1
// stdout: <a><b><c>
