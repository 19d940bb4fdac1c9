// What recorded() or a missing probe keeps from running may name fields that the trace lacks.
// args: -qZ -r files.strace
syscall::read:entry /recorded("args->inode")/ { trace(args->inode); }
syscall::read:entry /recorded("args->inode") && args->inode == 3/ { trace(1); }
syscall::read:entry /arg0 == 3 && recorded("cpu")/ { trace(cpu); }
syscall::read:entry { if (recorded("args->inode")) { trace(args->inode); } else { trace("no inode\n"); } }
syscall::read:entry { @reads[probefunc] = count(); }
io:::start { self->size = args[0]->b_bcount; @blocks[args[1]->dev_name] = count(); }
io:::done /self->size/ { @sizes = sum(self->size); }
END { printa("%s %@d %@d\n", @blocks, @reads); printa("%s %@d\n", @sizes); }
// stdout: no inode
// stdout: read 0 1
// stdout:
