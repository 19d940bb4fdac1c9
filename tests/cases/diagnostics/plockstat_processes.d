// The pid of a plockstat provider is part of the predicate, so a clause can have only one.
// run: dtq -Zqn 'plockstat1:::mutex-block, plockstat2:::mutex-block' -r ../scripts/long.strace 2>&1 | head -1
// stdout: <command line>:1:27: error: a clause cannot have plockstat for different processes
