// The report and the flame graph go by weight: serve() has one sample of five, and most of the time.
// run: dtq -s profile -r ../../traces/cpu.pprof --format folded mode=stack
// The page's data is in zlib's format, which gunzip reads after a header of its own.
// run: unpack() { (printf '\037\213\010\0\0\0\0\0'; base64 -d) | gunzip 2>/dev/null; }
// run: dtq view -r ../../traces/cpu.pprof -o - | sed -n 's/.*id="data">\([^<]*\)<.*/\1/p' | unpack | grep -o '"shop`[a-z]*",[0-9]*' | sort -u
// stdout: shop`main;shop`0x1040 10000000
// stdout: shop`main;shop`serve 60000000
// stdout: shop`main;shop`serve;shop`lookup(int);shop`hash 30000002
// stdout: "shop`hash",30000002
// stdout: "shop`main",100000002
// stdout: "shop`serve",90000002
