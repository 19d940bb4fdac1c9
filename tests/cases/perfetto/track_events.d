// Slices on a thread's track, a span on a track of its own, a counter and a flow. Their clock is
// tied to the trace's through another, and their tracks are described only after them.
// args: -q -r ../../traces/shop.pftrace
span:::, flow:::
{
	printf("%d %s/%s %d/%d %s:%s:%s:%s\n", timestamp / 1000, execname, args[0]->thread, pid, tid,
	    probeprov, probemod, probefunc, probename);
}

span::order:return
{
	printf("  %d items, %s, in %d ns, at %d\n", args->cart.items, args->cart.tags[0],
	    args[0]->duration, walltimestamp);
}

span::payment:end { printf("  paid %d\n", args->paid); }
span::sold:counter { printf("  sold %d\n", args->value); }

span:::entry { name[args[0]->serial] = probefunc; }
flow::: { printf("  flow %d in %s\n", args[0]->serial, name[args[0]->span]); }
