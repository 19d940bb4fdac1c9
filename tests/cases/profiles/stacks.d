// Each format's stacks with their weights, from the file, from a pipe and from a recording.
// run: scratch=$(mktemp -d)
// run: for file in cpu.pprof heap.pprof shop.cpuprofile shop.folded shop.speedscope.json cart.jfr; do
// run:   dtq -q -s stacks.d --format folded -r ../../traces/$file | tee $scratch/direct
// run:   gzip -c ../../traces/$file | dtq -q -s stacks.d --format folded -r - | cmp - $scratch/direct
// run:   dtq record -r ../../traces/$file -o $scratch/$file.dtq
// run:   dtq -q -s stacks.d --format folded -r $scratch/$file.dtq | cmp - $scratch/direct
// run: done
// run: rm -r $scratch
profile-*
{
	@[execname, ustack(), ufunc(arg1)] = sum(args->weight);
}
// stdout: shop;shop`main;shop`0x1040;shop`0x1040 10000000
// stdout: shop;shop`main;shop`serve;shop`lookup(int);shop`hash;shop`hash 30000002
// stdout: shop;shop`main;shop`serve;shop`serve 60000000
// stdout: shop;shop`main;shop`serve;shop`lookup(int);shop`hash;shop`hash 9000
// stdout: shop;shop`main;shop`serve;shop`serve 1000
// stdout: <unknown>;(idle);(idle) 200000
// stdout: <unknown>;shop/index.js`(anonymous:1);cart.js`café;cart.js`café 200000
// stdout: <unknown>;shop/index.js`(anonymous:1);cart.js`pay;cart.js`pay 400000
// stdout: <unknown>;[unknown];[unknown] 4
// stdout: <unknown>;main;serve;lookup;lookup 5
// stdout: <unknown>;main;serve;serve 1
// stdout: timer;main;lookup;lookup 30000
// stdout: timer;main;main 10000
// stdout: timer;web.py`serve;web.py`serve 20000
// stdout: worker;[unknown];[unknown] 1000000
// stdout: worker;main;web.py`serve;lookup;lookup 2000000
// stdout: worker;main;web.py`serve;web.py`serve 500000
// stdout: käufer;com.shop.Cart.run;com.shop.Cart.run 2
// stdout: main;com.shop.Cart.run;com.shop.Cart.add;com.shop.Cart.add 1
// stdout: main;com.shop.Cart.run;com.shop.Cart.pay;com.shop.Cart.pay 1
