// After 20 rows, text leaves out those that are small in both runs. CSV has them all.
syscall:::entry { @[n++ % 150] = count(); }
END { for (this->key : @) { row("t", "KEY", as_key(this->key), "SHARE", as_percent(aggval(@[this->key]), aggsum(@))); } }
// run: cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$OLDPWD"/diff_small_shares.d s.d
// run: calls() { yes '1 getpid() = 1' | head -n $1 > $2; }; calls 150 old; calls 151 new
// run: dtq diff -s s.d old new 2>/dev/null | sed -n '1,4p; 22,$p'
// run: dtq diff -s s.d old new --format csv 2>/dev/null | wc -l
// stdout: t.SHARE
// stdout:   OLD    NEW  CHANGE  KEY
// stdout: 0.67%  1.32%   +0.66  0
// stdout: 0.67%  0.66%   -0.00  1
// stdout: 0.67%  0.66%   -0.00  19
// stdout: Rows left out, each below 1% in both runs: 130. CSV and JSON have all.
// stdout: 151
