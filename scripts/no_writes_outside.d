/*
 * no_writes_outside: a check that a run changes files only in some folders.
 *
 * A change is a successful open for writing, or a call that makes, removes, renames or truncates a
 * file, or sets its mode, owner, times or attributes. Prints each path outside the folders that was
 * changed. Descriptors that the command was given do not count, nor do /dev/null, terminals and
 * /proc/self. Links are followed, as realpath() does it. A run that uses io_uring, or changes its
 * root or its mounts, cannot be judged.
 *
 * A relative folder begins where the command starts. An strace log without -y seldom tells where
 * that is, and then a relative path can only be within a relative folder: name the folder both ways.
 *
 * Example: dtq check -s no_writes_outside -c 'make -C build' folders=build:/tmp
 */

#pragma D option quiet
#pragma D parameter folders "." "Where files may change, with colons between the folders"

BEGIN
{
	for (this->changed_folder : split($folders, ":")) {
		@changed_folders[realpath(this->changed_folder)] = count();
		remember_links(this->changed_folder);
	}
}

/* The paths that a call is about to change. These calls change a link itself. */

syscall::mkdir:entry, syscall::rmdir:entry, syscall::unlink:entry, syscall::mknod:entry,
syscall::rename:entry, syscall::lchown*:entry, syscall::lsetxattr:entry, syscall::lremovexattr:entry
{
	self->changed_path = realpath(fullpath(copyinstr(arg0)), 0);
}

syscall::mkdirat:entry, syscall::unlinkat:entry, syscall::mknodat:entry, syscall::renameat*:entry
{
	self->changed_path = realpath(fullpath(copyinstr(arg1), arg0), 0);
}

syscall::link:entry, syscall::symlink:entry
{
	self->changed_path = realpath(fullpath(copyinstr(arg1)), 0);
}

syscall::symlinkat:entry
{
	self->changed_path = realpath(fullpath(copyinstr(arg2), arg1), 0);
}

syscall::linkat:entry
{
	self->changed_path = realpath(fullpath(copyinstr(arg3), arg2), 0);
}

syscall::rename:entry
{
	self->changed_too = realpath(fullpath(copyinstr(arg1)), 0);
}

syscall::renameat*:entry
{
	self->changed_too = realpath(fullpath(copyinstr(arg3), arg2), 0);
}

/* A Unix socket is a file, unless its name is abstract or left to the kernel. */
syscall::bind:entry
/arg2 > 2 && *(uint16_t *)copyin(arg1, 2) == AF_UNIX/
{
	this->changed_socket = copyinsockaddr(arg1, arg2);
	if (index(this->changed_socket, "@") != 0) {
		self->changed_path = realpath(fullpath(this->changed_socket), 0);
	}
}

/* These change what a link leads to, unless a flag says otherwise. */

syscall::truncate*:entry, syscall::chmod:entry, syscall::chown*:entry, syscall::utime:entry,
syscall::utimes:entry, syscall::setxattr:entry, syscall::removexattr:entry
{
	self->changed_path = realpath(fullpath(copyinstr(arg0)));
}

syscall::setxattrat:entry, syscall::removexattrat:entry
{
	this->change_flags = arg2;
}

syscall::fchmodat2:entry, syscall::utimensat*:entry
{
	this->change_flags = arg3;
}

syscall::fchownat:entry, syscall::file_setattr:entry
{
	this->change_flags = arg4;
}

/* With no path, the descriptor is the file itself. */
syscall::fchmodat*:entry, syscall::fchownat:entry, syscall::futimesat:entry,
syscall::utimensat*:entry, syscall::setxattrat:entry, syscall::removexattrat:entry,
syscall::file_setattr:entry
{
	self->changed_path = realpath(fullpath(arg1 ? copyinstr(arg1) : "", arg0),
	    !(this->change_flags & AT_SYMLINK_NOFOLLOW));
}

syscall::fchmod:entry, syscall::fchown:entry, syscall::fchown32:entry, syscall::fsetxattr:entry,
syscall::fremovexattr:entry
{
	self->changed_path = realpath(fds[arg0].fi_pathname);
}

/* The requests that work on a descriptor which is only open for reading. */
inline int changed_by_request[uint32_t request] =
    request == FS_IOC_SETFLAGS || request == FS_IOC32_SETFLAGS || request == FS_IOC_FSSETXATTR ||
    request == FS_IOC_SETVERSION || request == FS_IOC_SETFSLABEL ||
    request == FS_IOC_ENABLE_VERITY || request == FS_IOC_SET_ENCRYPTION_POLICY ||
    request == BTRFS_IOC_SNAP_CREATE || request == BTRFS_IOC_SNAP_CREATE_V2 ||
    request == BTRFS_IOC_SNAP_DESTROY || request == BTRFS_IOC_SNAP_DESTROY_V2 ||
    request == BTRFS_IOC_SUBVOL_CREATE || request == BTRFS_IOC_SUBVOL_CREATE_V2 ||
    request == BTRFS_IOC_SUBVOL_SETFLAGS;

syscall::ioctl:entry
/present(arg1) && changed_by_request[arg1]/
{
	self->changed_path = realpath(fds[arg0].fi_pathname);
}

/* Those that did change. Flags that the trace does not show are -1, and so count as a write. */

inline int changed_descriptor[string path] =
    path == "/dev/stdout" ? 1 : path == "/dev/stderr" ? 2 :
    dirname(path) == "/dev/fd" || dirname(path) == "/proc/self/fd" ? strtoll(basename(path)) : -1;

/* To open a descriptor again that can write already gives no new file. */
syscall::open:return, syscall::openat*:return, syscall::creat:return
/arg0 >= 0 && (fds[arg0].fi_oflags & (O_ACCMODE | O_CREAT | O_TRUNC))/
{
	this->changed_again = changed_descriptor[fds[arg0].fi_pathname];
	if (this->changed_again < 0 || !(fds[this->changed_again].fi_oflags & O_ACCMODE)) {
		@changed[execname, probefunc, realpath(fds[arg0].fi_pathname)] = count();
	}
}

syscall::mkdir*:return, syscall::rmdir:return, syscall::unlink*:return, syscall::mknod*:return,
syscall::rename*:return, syscall::truncate*:return, syscall::*chmod*:return,
syscall::*chown*:return, syscall::*utime*:return, syscall::*setxattr*:return,
syscall::*removexattr*:return, syscall::link*:return, syscall::symlink*:return, syscall::bind:return,
syscall::ioctl:return, syscall::file_setattr:return
/self->changed_path != NULL/
{
	if (arg0 == 0) {
		@changed[execname, probefunc, self->changed_path] = count();
		if (self->changed_too != NULL) {
			@changed[execname, probefunc, self->changed_too] = count();
		}
	}
	self->changed_path = NULL;
	self->changed_too = NULL;
}

/* After these, files change unseen or under other paths. */
syscall::io_uring_setup:return, syscall::io_uring_enter:return, syscall::chroot:return,
syscall::pivot_root:return, syscall::mount:return, syscall::move_mount:return, syscall::setns:return
/arg0 >= 0/
{
	doubt(strjoin("the trace does not show which files change after ", probefunc));
}

syscall::open_by_handle_at:entry
/arg2 & O_ACCMODE/
{
	doubt("the trace does not show which file open_by_handle_at opens");
}

/* Where the command started: any process's directory, as long as none has moved. */

BEGIN
{
	/* Until that is known, a stand-in which is deep enough for paths that begin with "..". */
	changed_start = "/<8>/<7>/<6>/<5>/<4>/<3>/<2>/<1>";
	changed_has_moved = 0;
}

syscall::*chdir:entry, syscall::getcwd:return, syscall::exit_group:entry, proc:::exit,
syscall::openat:entry
/!changed_has_moved/
{
	changed_start = cwd != "<unknown>" ? cwd : changed_start;
	changed_has_moved = strstr(probefunc, "chdir") != NULL;
}

/* The verdict. With a slash at the end of each path, "out" is no prefix of "output". */

inline string changed_absolute[string path] =
    cleanpath(index(path, "/") == 0 ? path : strjoin(strjoin(changed_start, "/"), path));

inline string changed_prefix[string path] =
    changed_absolute[path] == "/" ? "/" : strjoin(changed_absolute[path], "/");

inline int changed_is_no_file[string path] =
    strstr(" /dev/null/ /dev/zero/ /dev/full/ /dev/tty/ /dev/ptmx/ ",
    strjoin(strjoin(" ", path), " ")) != NULL || index(path, "/dev/pts/") == 0 ||
    index(path, "/proc/self/") == 0;

END
{
	for (this->changed_name, this->changed_call, this->changed_path : @changed) {
		this->changed_count =
		    aggval(@changed[this->changed_name, this->changed_call, this->changed_path]);
		this->changed_key = changed_prefix[this->changed_path];
		this->change_is_allowed = changed_is_no_file[this->changed_key];
		for (this->changed_folder : @changed_folders) {
			this->change_is_allowed |=
			    index(this->changed_key, changed_prefix[this->changed_folder]) == 0;
		}
		/* A pipe or the like is no file. What the trace does not name could be anywhere. */
		if (index(this->changed_path, "<") == 0) {
			this->change_is_allowed = index(this->changed_path, "<unknown>") != 0 &&
			    index(this->changed_path, "<received>") != 0;
		}
		if (!this->change_is_allowed) {
			@writes_outside[this->changed_name, this->changed_call, this->changed_path] =
			    sum(this->changed_count);
			assert(0, "%s changed %s with %s, outside %s", this->changed_name, this->changed_path,
			    this->changed_call, $folders);
		}
	}
	trunc(@changed);
	trunc(@changed_folders);
}

END
/agglen(@writes_outside) > 0/
{
	printf("%7s  %-16s %-12s %s\n", "CHANGES", "NAME", "SYSCALL", "PATH");
	printa("%@7d  %-16s %-12s %S\n", @writes_outside);
}
