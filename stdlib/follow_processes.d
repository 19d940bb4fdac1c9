/*
 * A child begins with its parent's arguments, directories and descriptors, and an exec changes them.
 *
 * Serves: __command_line __argument_count __directory __root __file_* fullpath realpath passed_fds
 */

proc:::create
{
	__fork_process(args[0]->pr_pid);
}

proc:::exec-success,
syscall::execve:return,
syscall::execveat:return
/errno == 0/
{
	__execute();
}

proc:::exit
{
	__exit_process();
}
