// As in C, so that the 0 bytes of a read do not show what the buffer held before.
BEGIN
{
	printf("[%.0s] [%.*s] [%.*s]\n", "abc", 0, "abc", -1, "abc");
	exit(0);
}
// stdout: [] [] [abc]
// stdout:
