// Samples fire in order of time, and each lasts until the next.
// run: dtq -q -s cpuprofile_times.d -r ../../traces/shop.cpuprofile
// The old form has nested nodes and timestamps.
// run: echo '{"head":{"functionName":"(root)","id":1,"children":[{"functionName":"a","id":2,"children":[{"functionName":"b","id":3}]}]},"startTime":1,"samples":[2,3],"timestamps":[1000010,1000030]}' | dtq -q -s cpuprofile_times.d -r -
// Without a list of samples, the nodes' own counts are all there is.
// run: echo '{"profile":{"nodes":[{"id":1,"callFrame":{"functionName":"a"},"hitCount":2},{"id":2,"parent":1,"callFrame":{"functionName":"b"},"hitCount":3}]}}' | dtq -q --format folded -n 'profile-* { @[ustack()] = count(); }' -r -
profile-*
{
	printf("%d %d %s\n", timestamp / 1000, args->weight / 1000, ufunc(arg1));
}
// stdout: 5100 100 cart.js`café
// stdout: 5200 100 cart.js`café
// stdout: 5300 400 cart.js`pay
// stdout: 5700 200 (idle)
// stdout:
// stdout: 1000010 20 a
// stdout: 1000030 20 b
// stdout:
// stdout: a 2
// stdout: a;b 3
