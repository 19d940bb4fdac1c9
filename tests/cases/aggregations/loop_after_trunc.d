// A loop sees what a trunc() above it keeps, and aggsum() still has the whole.
#pragma D option aggsortrev
BEGIN { @["a"] = sum(1); @["b"] = sum(3); @["c"] = sum(2); }
BEGIN { trunc(@, 2); for (this->key : @) printf("%s of %d\n", this->key, aggsum(@)); }
BEGIN { for (this->key : @) printf("%s\n", this->key); trunc(@, -1); }
BEGIN { for (this->key : @) printf("%s\n", this->key); exit(0); }
// stdout: b of 6
// stdout: c of 6
// stdout: b
// stdout: c
// stdout: c
// stdout:
