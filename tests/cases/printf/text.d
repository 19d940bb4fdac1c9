// %s pads and cuts, %S and %C escape, and %Y and %T show dates.
BEGIN
{
	printf("[%6s] [%-6s] [%.2s] [%*.*s]\n", "abc", "abc", "abc", 4, 1, "abc");
	printf("[%S] [%C] [%C]\n", "a\tb\n\"\001", '\n', 'x');
	printf("[%Y] [%T]\n", 1700000000000000000, 1700000000000000000);
	exit(0);
}
// stdout: [   abc] [abc   ] [ab] [   a]
// stdout: [a\tb\n\"\001] [\n] [x]
// stdout: [2023 Nov 14 22:13:20] [Tue, 14 Nov 2023 22:13:20 UTC]
// stdout:
