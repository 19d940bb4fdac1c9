// The samples are in a compressed packet, and one frame is named by symbols at the trace's end.
// args: -q -r ../../traces/shop.pftrace
profile-99
{
	@stacks[execname, stack(), ustack()] = count();
	@functions[arg0 != 0 ? stringof(func(arg0)) : stringof(ufunc(arg1))] = count();
}
// stdout:
// stdout:   shop                                              $
// stdout:               vmlinux`vfs_write
// stdout:
// stdout:               shop`main
// stdout:                 1
// stdout:   shop                                              $
// stdout:
// stdout:               shop`add
// stdout:               shop`total()
// stdout:               shop`main
// stdout:                 2
// stdout:   vmlinux`vfs_write                                                 1
// stdout:   shop`add                                                          2
