// The samples are in a compressed packet, and one frame is named by symbols at the trace's end.
// args: -q -r ../../traces/shop.pftrace
profile-99
{
	@stacks[execname, stack(), ustack()] = count();
	@functions[arg0 != 0 ? stringof(func(arg0)) : stringof(ufunc(arg1))] = count();
}
