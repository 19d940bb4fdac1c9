/*
 * no_writes_outside: a check that a run changes files only in some folders.
 *
 * A change is a successful open for writing, or a call that makes, removes, renames or truncates a
 * file, or sets its mode, owner, times or attributes. Prints each path outside the folders that was
 * changed. Descriptors that the command was given do not count, nor do /dev/null, terminals and
 * /proc/self. Paths are compared as text, so a symbolic link is not followed. The kernel gives
 * the working folder without links: write $(pwd -P), not $PWD.
 *
 * A relative folder begins where the command starts. An strace log seldom tells where that is, and
 * then a relative path can only be within a relative folder: name the folder both ways.
 *
 * Example: dtq check -s no_writes_outside -c 'make -C build' folders=build:/tmp
 */

#pragma D option quiet
#pragma D parameter folders "." "Where files may change: up to 8 folders, with colons between"

/* The paths that a call is about to change. */

syscall::mkdir:entry, syscall::rmdir:entry, syscall::unlink:entry, syscall::mknod:entry,
syscall::rename:entry, syscall::truncate*:entry, syscall::chmod:entry, syscall::chown*:entry,
syscall::lchown*:entry, syscall::utime:entry, syscall::utimes:entry, syscall::setxattr:entry,
syscall::lsetxattr:entry, syscall::removexattr:entry, syscall::lremovexattr:entry
{
	self->changed_path = fullpath(copyinstr(arg0));
}

/* With no path, the descriptor is the file itself. */
syscall::mkdirat:entry, syscall::unlinkat:entry, syscall::mknodat:entry, syscall::renameat*:entry,
syscall::fchmodat*:entry, syscall::fchownat:entry, syscall::futimesat:entry,
syscall::utimensat*:entry, syscall::setxattrat:entry, syscall::removexattrat:entry
{
	self->changed_path = fullpath(arg1 ? copyinstr(arg1) : "", arg0);
}

syscall::fchmod:entry, syscall::fchown:entry, syscall::fchown32:entry, syscall::fsetxattr:entry,
syscall::fremovexattr:entry
{
	self->changed_path = fds[arg0].fi_pathname;
}

syscall::link:entry, syscall::symlink:entry
{
	self->changed_path = fullpath(copyinstr(arg1));
}

syscall::symlinkat:entry
{
	self->changed_path = fullpath(copyinstr(arg2), arg1);
}

syscall::linkat:entry
{
	self->changed_path = fullpath(copyinstr(arg3), arg2);
}

syscall::rename:entry
{
	self->changed_too = fullpath(copyinstr(arg1));
}

syscall::renameat*:entry
{
	self->changed_too = fullpath(copyinstr(arg3), arg2);
}

/* A Unix socket is a file, unless its name is abstract or left to the kernel. */
syscall::bind:entry
/arg2 > 2 && *(uint16_t *)copyin(arg1, 2) == AF_UNIX/
{
	this->changed_socket = copyinsockaddr(arg1, arg2);
	if (index(this->changed_socket, "@") != 0) {
		self->changed_path = fullpath(this->changed_socket);
	}
}

/* Those that did change. Flags that the trace does not show are -1, and so count as a write. */

syscall::open:return, syscall::openat*:return, syscall::creat:return
/arg0 >= 0 && (fds[arg0].fi_oflags & (O_ACCMODE | O_CREAT | O_TRUNC))/
{
	@changed[execname, probefunc, fds[arg0].fi_pathname] = count();
}

syscall::mkdir*:return, syscall::rmdir:return, syscall::unlink*:return, syscall::mknod*:return,
syscall::rename*:return, syscall::truncate*:return, syscall::*chmod*:return,
syscall::*chown*:return, syscall::*utime*:return, syscall::*setxattr*:return,
syscall::*removexattr*:return, syscall::link*:return, syscall::symlink*:return, syscall::bind:return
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
    strstr(" /dev/null/ /dev/zero/ /dev/full/ /dev/tty/ /dev/ptmx/ /dev/stdout/ /dev/stderr/ ",
    strjoin(strjoin(" ", path), " ")) != NULL || index(path, "/dev/pts/") == 0 ||
    index(path, "/dev/fd/") == 0 || (index(path, "/proc/self/") == 0 &&
    index(path, "/proc/self/cwd/") != 0 && index(path, "/proc/self/root/") != 0);

END
{
	this->changed_folder = strtok($folders, ":");
}

/* A clause runs once for each of its descriptions. */
END, END, END, END, END, END, END, END
/this->changed_folder != NULL/
{
	@changed_folders[changed_prefix[this->changed_folder]] = count();
	this->changed_folder = strtok(NULL, ":");
}

END
/this->changed_folder != NULL/
{
	assert(0, "folders= can name only 8 folders");
}

END
{
	for (this->changed_name, this->changed_call, this->changed_path : @changed) {
		this->changed_count =
		    aggval(@changed[this->changed_name, this->changed_call, this->changed_path]);
		this->changed_key = changed_prefix[this->changed_path];
		this->change_is_allowed = changed_is_no_file[this->changed_key];
		for (this->changed_folder : @changed_folders) {
			this->change_is_allowed |= index(this->changed_key, this->changed_folder) == 0;
		}
		/* A pipe or the like is no file. What the trace does not name could be anywhere. */
		if (index(this->changed_path, "<") == 0) {
			this->change_is_allowed = index(this->changed_path, "<unknown>") != 0;
		} else {
			this->changed_path = cleanpath(this->changed_path);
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
