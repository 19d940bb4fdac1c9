// In BEGIN, the built-in variables describe dtq itself.
BEGIN
{
	printf("%s %d %d ", execname, pid == $pid, ppid == $ppid);
	printf("%d %d %d\n", uid == $uid, gid == $gid, cpu >= 0);
	before = vtimestamp;
	printf("%d\n", vtimestamp >= before);
	exit(0);
}
// stdout: dtq 1 1 1 1 1
// stdout: 1
// stdout:
