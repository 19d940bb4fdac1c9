// speculate() comes first in its clause, and only recording actions may follow it.
// run: dtq -n 'BEGIN { trace(1); speculate(1); }'
// run: dtq -n 'BEGIN { speculate(1); @ = count(); }'
// run: dtq -n 'BEGIN { speculate(1); exit(0); }'
// run: dtq -n 'BEGIN { speculate(1); commit(1); }'
// run: dtq -n 'BEGIN { commit(1); trace(1); }'
// stderr: <command line>:1:19: error: speculate() cannot follow an action that records data in a clause
// stderr:     1 | BEGIN { trace(1); speculate(1); }
// stderr:       |                   ^~~~~~~~~~~~
// stderr:       = move it to a clause of its own
// stderr: <command line>:1:23: error: an aggregation cannot follow speculate() or commit() in a clause
// stderr:     1 | BEGIN { speculate(1); @ = count(); }
// stderr:       |                       ^~~~~~~~~~~
// stderr:       = move it to a clause of its own
// stderr: <command line>:1:23: error: exit() cannot follow speculate() in a clause
// stderr:     1 | BEGIN { speculate(1); exit(0); }
// stderr:       |                       ^~~~~~~
// stderr:       = move it to a clause of its own
// stderr: <command line>:1:23: error: commit() cannot follow speculate() in a clause
// stderr:     1 | BEGIN { speculate(1); commit(1); }
// stderr:       |                       ^~~~~~~~~
// stderr:       = move it to a clause of its own
// stderr: <command line>:1:20: error: trace() cannot follow commit() in a clause
// stderr:     1 | BEGIN { commit(1); trace(1); }
// stderr:       |                    ^~~~~~~~
// stderr:       = move it to a clause of its own
// status: 1
