// format_call() gives back what strace wrote, but for structures and its remarks.
// args: -q -r build.strace
syscall:::return { printf("%s\n", format_call()); }
syscall::kill:entry { printf("entry: %s\n", format_call()); }
// stdout: read(0, "typed\n", 64) = 6
// stdout: access("/etc/missing", R_OK) = -1 ENOENT (No such file or directory)
// stdout: openat(AT_FDCWD, "a.h", O_RDONLY|O_NOCTTY) = -1 ENOENT (No such file or directory)
// stdout: newfstatat(AT_FDCWD, "a.h", 0x7ffc0000, 0) = -1 ENOENT (No such file or directory)
// stdout: openat(AT_FDCWD, "/src", O_RDONLY|O_DIRECTORY) = 3
// stdout: openat2(3, "a.o", {flags=O_WRONLY|O_CREAT, mode=0644, resolve=0}, 24) = 4
// stdout: write(4, "\177ELF\2\0011\"and then much more of i"..., 4096) = 4096
// stdout: utimensat(4, NULL, NULL, 0) = 0
// stdout: fchown(4, -1, 100) = 0
// stdout: fcntl(4, F_SETFD, FD_CLOEXEC) = 0
// stdout: fcntl(4, F_GETFD) = 0x1 (flags FD_CLOEXEC)
// stdout: socket(AF_UNIX, SOCK_STREAM|SOCK_CLOEXEC, 0) = 5
// stdout: connect(5, {sa_family=AF_UNIX, sun_path="/run/names"}, 110) = -1 ENOENT (No such file or directory)
// stdout: socket(AF_INET, SOCK_DGRAM, IPPROTO_UDP) = 6
// stdout: setsockopt(6, SOL_SOCKET, SO_REUSEADDR, [1], 4) = 0
// stdout: bind(6, {sa_family=AF_INET, sin_port=htons(53), sin_addr=inet_addr("127.0.0.1")}, 16) = 0
// stdout: pipe2([7, 8], O_CLOEXEC) = 0
// stdout: renameat2(3, "a.o", AT_FDCWD, "b.o", RENAME_NOREPLACE|0x100) = -1 EINVAL (Invalid argument)
// stdout: symlink("b.o", "c.o") = 0
// stdout: mmap(NULL, 8192, PROT_NONE, MAP_PRIVATE|MAP_ANONYMOUS, -1, 0) = 0x7f0000000000
// stdout: entry: kill(-5, SIGTERM)
// stdout: kill(-5, SIGTERM) = 0
// stdout: getcwd("/src", 100) = 5
// stdout: wait4(-1, 0x7ffc0000, 0, NULL) = ? ERESTARTSYS (To be restarted if the signal's handler allows)
// stdout: execve("/bin/cc", ["cc", "-c"], 0x7ffc0100) = 0
// stdout:
