// What recorded() or a missing probe keeps from running may name fields that the trace lacks.
// args: -qZ -r files.strace
syscall::read:entry /recorded("args->fd")/ { trace(args->fd); }
syscall::read:entry /recorded("args->fd") && args->fd == 3/ { trace(1); }
syscall::read:entry /arg0 == 3 && recorded("cpu")/ { trace(cpu); }
syscall::read:entry { if (recorded("args->fd")) { trace(args->fd); } else { trace("no fd\n"); } }
syscall::read:entry { @reads[probefunc] = count(); }
io:::start { self->size = args[0]->b_bcount; @blocks[args[1]->dev_name] = count(); }
io:::done /self->size/ { @sizes = sum(self->size); }
END { printa("%s %@d %@d\n", @blocks, @reads); printa("%s %@d\n", @sizes); }
// stdout: no fd
// stdout: read 0 1
// stdout:
