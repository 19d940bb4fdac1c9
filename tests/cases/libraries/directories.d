// args: -q -r descriptors.strace
syscall::execve:return, syscall::getcwd:return, syscall::*chdir:return
{
	printf("%d %s: %s under %s\n", pid, probefunc, cwd, root);
}
// stdout: 400 execve: <unknown> under <unknown>
// stdout: 400 getcwd: /srv/data under <unknown>
// stdout: 401 fchdir: /srv/data/link under <unknown>
// stdout: 401 execve: /srv/data/link under <unknown>
// stdout: 401 execve: /srv/data/link under <unknown>
// stdout: 401 chdir: /tmp/x under <unknown>
// stdout:
// stderr: dtq: descriptors.strace: the log ends while its command is still running
