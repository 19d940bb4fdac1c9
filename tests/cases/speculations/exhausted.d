// Speculations that cannot be opened, and output that does not fit in one, are counted.
// args: -q -x nspec=2 -x specsize=1
BEGIN { a = speculation(); b = speculation(); c = speculation(); printf("%d %d %d\n", a, b, c); }
BEGIN { speculate(a); printf("%s\n", "too much"); }
BEGIN { commit(a); }
BEGIN { printf("%d\n", speculation()); exit(0); }
// stdout: 1 2 0
// stdout: 1
// stdout:
// stderr: dtq: warning: 1 failed speculation (none was free); raise -x nspec
// stderr: dtq: warning: 1 speculative drop (the speculation was full); raise -x specsize
