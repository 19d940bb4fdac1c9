/*
 * Notes each process's user and group, for pr_uid and pr_gid among a probe's arguments.
 *
 * Serves: __users __groups
 */

snapshot:::process, proc:::exec-success, syscall::set*id:return, syscall::set*id32:return
/recorded("uid") && recorded("gid")/
{
	__users[pid] = (int64_t)uid + __bias;
	__groups[pid] = (int64_t)gid + __bias;
}

proc:::create
/recorded("uid") && recorded("gid")/
{
	__users[args[0]->pr_pid] = (int64_t)uid + __bias;
	__groups[args[0]->pr_pid] = (int64_t)gid + __bias;
}
