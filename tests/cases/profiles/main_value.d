// The weight is not a value that is 0 throughout, nor the count one that counts something else.
// run: dtq -qs main_value.d -r ../../traces/kinds.pprof
// An event of async-profiler's may stand for several samples.
// run: dtq -qs main_value.d -r ../../traces/wall.jfr
profile:::profile-* { @samples[ufunc(arg1)] = count(); @weight[ufunc(arg1)] = sum(args->weight); }
END { printa("%A %@d %@d\n", @samples, @weight); }
// stdout: shop`serve 1 0
// stdout: shop`hash 1 30
// stdout:
// stdout: com.shop.Cart.run 1 1
// stdout: com.shop.Cart.add 5 5
// stdout:
