// printa() joins aggregations by key, with 0 where one lacks the key.
BEGIN
{
	@calls["read"] = count(); @calls["read"] = count(); @bytes["read"] = sum(512);
	@calls["close"] = count();
	@bytes["write"] = sum(16);
	printa("%-6s %@3d %@#6x\n", @calls, @bytes);
	printa("%@d for %s\n", @calls);
	printa(@calls, @bytes);
	exit(0);
}
// stdout: write    0   0x10
// stdout: close    1      0
// stdout: read     2  0x200
// stdout: 1 for close
// stdout: 2 for read
// stdout:
// stdout:   write                                                             0               16
// stdout:   close                                                             1                0
// stdout:   read                                                              2              512
// stdout:
