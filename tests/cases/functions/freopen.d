// freopen() sends output to a file until it is given ""; ftruncate() empties that file.
// run: file=$(mktemp); dtq -q -w -s freopen.d "$file"; sed 's/^/file: /' "$file"; rm "$file"
BEGIN
{
	printf("one\n");
	freopen("%s", $$1);
	printf("two\n");
	ftruncate();
	printf("three\n");
	freopen("");
	printf("four\n");
	exit(0);
}
// stdout: one
// stdout: four
// stdout:
// stdout: file: three
