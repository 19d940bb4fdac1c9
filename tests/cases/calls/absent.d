// A clause ends where it reads an argument that its call lacks. present() lets it go on.
// args: -q -r build.strace
syscall:::entry { @["before"] = count(); @[args->path != "" ? "with a path" : ""] = count(); }
syscall:::entry { @[probefunc == "read" ? lltostr(args->count) : "other calls"] = count(); }
syscall:::entry { @[present(args->flags) ? "flags" : "no flags"] = count(); }
syscall::utimensat:entry, syscall::kill:entry, syscall::access:entry {
	printf("[%s] [%s]\n", field_text("path"), field_text("pid"));
}
// stdout: [/etc/missing] []
// stdout: [] []
// stdout: [] [-5]
// stdout:
// stdout:   64                                                                1
// stdout:   flags                                                             8
// stdout:   with a path                                                       8
// stdout:   no flags                                                         16
// stdout:   other calls                                                      23
// stdout:   before                                                           24
