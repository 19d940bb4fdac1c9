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
// stdout: 5011 shop/main 100/100 span:shop:order:entry
// stdout: 5011 shop/main 100/100 flow:shop:order:begin
// stdout:   flow 1 in order
// stdout: 5012 shop/payments 100/100 span:net:payment:begin
// stdout: 5013 shop/ 100/100 span::sold:counter
// stdout:   sold 20
// stdout: 5031 shop/packer 100/101 span:shop:pack:entry
// stdout: 5031 shop/packer 100/101 flow:shop:pack:step
// stdout:   flow 1 in pack
// stdout: 5032 worker/worker 100/101 span:atrace:wrap:entry
// stdout: 5034 packer/packer 100/101 span:atrace:wrap:return
// stdout: 5035 shop/packer 100/101 flow:shop:pack:end
// stdout:   flow 1 in pack
// stdout: 5035 shop/packer 100/101 span:shop:pack:return
// stdout: 5036 shop/ 100/100 span::sold:counter
// stdout:   sold 50
// stdout: 5037 shop/payments 100/100 span:net:payment:end
// stdout:   paid 1
// stdout: 5045 shop/main 100/100 span:shop:order:return
// stdout:   3 items, gift, in 34000 ns, at 1700000000000045000
// stdout:
