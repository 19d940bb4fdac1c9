// A flow is bound to the innermost slice at its time, both of whose ends count. An `f` without `bp`
// is bound to the next slice, and `bind_id` to its own. An id can be used again.
// args: -q -r ../../traces/flows.json
span:::entry
{
	printf("%2d slice %d is %s\n", timestamp / 1000, args[0]->serial, probefunc);
}

flow:::
{
	printf("%2d %s:%s:%s of flow %d, id %s, in slice %d\n", timestamp / 1000, probemod, probefunc,
	    probename, args[0]->serial, args[0]->id, args[0]->span);
}

flow:queue::begin
{
	printf("   size %d\n", args->size);
}
