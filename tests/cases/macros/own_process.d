// $pid, $ppid, $uid and $gid are those of dtq itself.
// run: bash -c 'exec dtq -q -s own_process.d $$ $PPID "$(id -ru)" "$(id -rg)"'
BEGIN
{
	printf("%d %d %d %d\n", $pid == $1, $ppid == $2, $uid == $3, $gid == $4);
	exit(0);
}
// stdout: 1 1 1 1
// stdout:
