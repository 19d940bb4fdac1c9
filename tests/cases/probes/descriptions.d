// Descriptions take globs and lists, and their missing parts are those on the left.
// args: -q -r files.strace
syscall::open*:entry { @["star"] = count(); }
syscall::?ead:entry { @["question mark"] = count(); }
syscall::[cw][lr]*:entry { @["class"] = count(); }
read:entry, write:return { @["list"] = count(); }
syscall::close: { @["any name"] = count(); }
return { @["name alone"] = count(); }
END { printa("%s %@d\n", @); }
// stdout: question mark 1
// stdout: any name 2
// stdout: class 2
// stdout: list 2
// stdout: star 2
// stdout: name alone 6
// stdout:
