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
 * A check of a recording or a log looks for earlier links in the folders as they are now, so run it
 * where the trace was made.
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

syscall::mkdir*:entry, syscall::rmdir:entry, syscall::unlink*:entry, syscall::mknod*:entry,
syscall::rename*:entry, syscall::symlink*:entry, syscall::lchown*:entry, syscall::lsetxattr:entry,
syscall::lremovexattr:entry
{
	self->changed_path = realpath(fullpath(args->path, args->dirfd), 0);
}

syscall::rename*:entry, syscall::link*:entry
{
	self->changed_new_path = realpath(fullpath(args->newpath, args->newdirfd), 0);
}

/* A Unix socket is a file, unless its name is abstract or left to the kernel. */
syscall::bind:entry
/args->addrlen > 2 && *(uint16_t *)copyin(args->addr, 2) == AF_UNIX/
{
	this->changed_socket = copyinsockaddr(args->addr, args->addrlen);
	if (!startswith(this->changed_socket, "@")) {
		self->changed_path = realpath(fullpath(this->changed_socket), 0);
	}
}

/* These change what a link leads to, unless a flag says otherwise. */

syscall::truncate*:entry, syscall::chmod:entry, syscall::chown*:entry, syscall::utime:entry,
syscall::utimes:entry, syscall::setxattr:entry, syscall::removexattr:entry
{
	self->changed_path = realpath(fullpath(args->path));
}

syscall::fchmodat2:entry, syscall::fchownat:entry, syscall::utimensat*:entry,
syscall::setxattrat:entry, syscall::removexattrat:entry, syscall::file_setattr:entry
{
	this->change_flags = args->flags;
}

/* With no path, the descriptor is the file itself. */
syscall::fchmodat*:entry, syscall::fchownat:entry, syscall::futimesat:entry,
syscall::utimensat*:entry, syscall::setxattrat:entry, syscall::removexattrat:entry,
syscall::file_setattr:entry
{
	self->changed_path = realpath(fullpath(arg1 ? copyinstr(arg1) : "", args->dirfd),
	    !(this->change_flags & AT_SYMLINK_NOFOLLOW));
}

syscall::fchmod:entry, syscall::fchown:entry, syscall::fchown32:entry, syscall::fsetxattr:entry,
syscall::fremovexattr:entry
{
	self->changed_path = realpath(fds[args->fd].fi_pathname);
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
/present(args->request) && changed_by_request[args->request]/
{
	self->changed_path = realpath(fds[args->fd].fi_pathname);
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
{
	if (arg0 == 0 && self->changed_path != NULL) {
		@changed[execname, probefunc, self->changed_path] = count();
	}
	if (arg0 == 0 && self->changed_new_path != NULL) {
		@changed[execname, probefunc, self->changed_new_path] = count();
	}
	self->changed_path = self->changed_new_path = NULL;
}

/* After these, files change unseen or under other paths. */
syscall::io_uring_setup:return, syscall::io_uring_enter:return, syscall::chroot:return,
syscall::pivot_root:return, syscall::mount:return, syscall::move_mount:return, syscall::setns:return
/arg0 >= 0/
{
	doubt(strjoin("the trace does not show which files change after ", probefunc));
}

syscall::open_by_handle_at:entry
/args->flags & O_ACCMODE/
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
	changed_has_moved = endswith(probefunc, "chdir");
}

/* The verdict. */

/* The absolute path. With a slash at the end of each, "out" is no prefix of "output". */
function string changed_prefix(string path)
{
	string whole = startswith(path, "/") ? path : strjoin(strjoin(changed_start, "/"), path);

	whole = cleanpath(whole);
	return whole == "/" ? "/" : strjoin(whole, "/");
}

function int changed_is_allowed(string path)
{
	string prefix = changed_prefix(path);
	int is_allowed = matches(prefix, "^/dev/(null|zero|full|tty|ptmx)/$|^/dev/pts/|^/proc/self/");

	/* A pipe or the like is no file. What the trace does not name could be anywhere. */
	if (startswith(path, "<")) {
		return !startswith(path, "<unknown>") && !startswith(path, "<received>");
	}
	for (this->changed_folder : @changed_folders) {
		is_allowed |= startswith(prefix, changed_prefix(this->changed_folder));
	}
	return is_allowed;
}

function void changed_judge(string name, string call, string path)
{
	if (!changed_is_allowed(path)) {
		@writes_outside[name, call, path] = sum(aggval(@changed[name, call, path]));
		assert(0, "%s changed %s with %s, outside %s", name, path, call, $folders);
	}
}

function void changed_show(string name, string call, string path)
{
	row("writes_outside", "CHANGES", aggval(@writes_outside[name, call, path]), "NAME", name,
	    "SYSCALL", call, "PATH", path);
}

END
{
	for (this->changed_name, this->changed_call, this->changed_path : @changed) {
		changed_judge(this->changed_name, this->changed_call, this->changed_path);
	}
	for (this->changed_name, this->changed_call, this->changed_path : @writes_outside) {
		changed_show(this->changed_name, this->changed_call, this->changed_path);
	}
	trunc(@changed);
	trunc(@changed_folders);
}
