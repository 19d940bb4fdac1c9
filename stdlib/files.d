/*
 * The files and directories of the process in which a probe fires. follow_files.d keeps track of
 * them, if the script reads one of these.
 *
 * Provides: fds fd_path cwd root fileinfo_t fi_*
 */

typedef struct fileinfo {
	string fi_name;
	string fi_dirname;
	string fi_pathname;
	off_t fi_offset;
	string fi_fs;
	string fi_mount;
	int fi_oflags;
	int fi_family;
	int fi_protocol;
	string fi_local;
	string fi_peer;
	int64_t fi_id;
} fileinfo_t;

/* The input is a descriptor's number. */
struct descriptor;

translator fileinfo_t < struct descriptor *fd > {
	fi_name = __file_name((long)fd);
	fi_dirname = __file_directory((long)fd);
	fi_pathname = __file_path((long)fd);
	fi_offset = __file_offset((long)fd);
	fi_fs = __file_path((long)fd) == "<socket>" ? "sockfs" :
	    __file_path((long)fd) == "<pipe>" ? "pipefs" : "<unknown>";
	fi_mount = "<unknown>";
	fi_oflags = __file_flags((long)fd);
	fi_family = __file_family((long)fd);
	fi_protocol = __file_protocol((long)fd);
	fi_local = __file_local((long)fd);
	fi_peer = __file_peer((long)fd);
	fi_id = __file_id((long)fd);
};

inline fileinfo_t fds[int fd] = xlate <fileinfo_t> ((struct descriptor *)(long)fd);

/* Unlike fds[], it can be used on a trace that has no strings. */
inline string fd_path[int fd] =
    recorded("memory", "syscall::openat:entry") ? __file_path((long)fd) : "<unknown>";

inline string cwd = __directory();
inline string root = __root();
