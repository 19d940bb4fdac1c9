// strtok() skips runs of delimiters, resumes at the one that ended a token, and ends with NULL.
BEGIN
{
	printf("%s\n", strtok("//usr/lib:x/", "/"));
	printf("%s\n", strtok(NULL, ":"));
	printf("%s\n", strtok(NULL, "/"));
	printf("%d\n", strtok(NULL, "/") == NULL);
	printf("%d\n", strtok("///", "/") == NULL);
	exit(0);
}
// stdout: usr
// stdout: /lib
// stdout: :x
// stdout: 1
// stdout: 1
// stdout:
