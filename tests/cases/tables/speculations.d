// A row waits in a speculation like any other output, and a fault drops it.
BEGIN { kept = speculation(); dropped = speculation(); zero = 0; }
BEGIN { speculate(kept); row("t", "WHAT", "kept", "N", zero ? 1 : NULL); }
BEGIN { speculate(dropped); row("t", "WHAT", "dropped", "N", 2); }
BEGIN { row("t", "WHAT", "first", "N", 3); }
BEGIN { row("t", "WHAT", "faulty", "N", 4); trace(1 / zero); }
BEGIN { discard(dropped); }
BEGIN { commit(kept); }
BEGIN { exit(0); }
// args: -q -x nspec=2
// stdout: WHAT   N
// stdout: first  3
// stdout: kept   -
// stdout:
// stderr: dtq: error: speculations.d:6:51: in dtrace:::BEGIN: divide-by-zero
