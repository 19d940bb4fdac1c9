// -o appends to a file.
// run: file=$(mktemp); echo earlier > "$file"
// run: dtq -q -s to_file.d -o "$file"; sed 's/^/file: /' "$file"; rm "$file"
BEGIN
{
	printf("appended\n");
	exit(0);
}
// stdout: file: earlier
// stdout: file: appended
// stdout: file: $
