// system() needs -w, and its command's output falls in place among the script's.
// run: dtq -q -s system.d -w
// run: dtq -q -s system.d
BEGIN
{
	printf("before\n");
	system("echo %s %d", "during", 1 + 1);
	printf("after\n");
	exit(0);
}
// stdout: before
// stdout: during 2
// stdout: after
// stdout:
// stderr: system.d:7:2: error: system() is destructive
// stderr:     7 |  system("echo %s %d", "during", 1 + 1);
// stderr:       |  ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// stderr:       = allow it with -w
// status: 1
