// Past statesize, new keys are counted as drops, and the old ones still work.
// run: calls() { seq 5000 | sed 's/.*/close(&) = 0/'; }
// run: calls | dtq -q -s state_is_full.d -x statesize=16k -r - 2>&1 | sed -E 's/[0-9]+ ([a-z ]*drops)/N \1/'
syscall:::entry { seen[arg0] = 1; @[arg0] = count(); }
END { printf("first %d, last %d\n", seen[1], seen[5000]); trunc(@); }
// stdout: first 1, last 0
// stdout:
// stdout: dtq: warning: state_is_full.d:4:19: N drops, since the script's state is full; raise -x statesize from 16384
// stdout: dtq: warning: state_is_full.d:4:35: N drops, since the script's state is full; raise -x statesize from 16384
