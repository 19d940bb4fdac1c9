BEGIN
{
	printf("%s %s %s %s\n", errno_name(ENOENT), errno_name(512), errno_name(0), errno_name(9999));
	printf("%s; %s\n", strerror(EACCES), strerror(-4));
	printf("%s %s %s\n", signal_name(SIGKILL), signal_name(34), signal_name(0));
	printf("%d %d %d\n", sizeof (user_addr_t), sizeof (timestruc_t), sizeof (struct iovec));
	exit(0);
}
// stdout: ENOENT ERESTARTSYS 0 9999
// stdout: Permission denied; Unknown error -4
// stdout: SIGKILL SIGRT_2 0
// stdout: 8 16 16
// stdout:
