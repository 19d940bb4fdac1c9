// `args` has only the fields that the clause's probes carry.
// run: dtq -r family.strace -n 'proc:::create { trace(args[0]->pr_pdi); }'
// run: dtq -r family.strace -n 'proc:::create { trace(args[1]); }'
// run: dtq -r family.strace -n 'proc:::create { trace(args[0]); }'
// run: dtq -r family.strace -n 'proc:::create { trace(args[pid]); }'
// run: dtq -r family.strace -n 'proc:::exec, proc:::exit { trace(args[0]); }'
// run: dtq -r family.strace -n 'BEGIN { trace(args[0]); }'
// stderr: <command line>:1:23: error: this clause's probes have no `args[0]->pr_pdi`
// stderr:     1 | proc:::create { trace(args[0]->pr_pdi); }
// stderr:       |                       ^~~~~~~~~~~~~~~
// stderr:       = did you mean `args[0]->pr_pid`?
// stderr: <command line>:1:23: error: this clause's probes have no `args[1]`
// stderr:     1 | proc:::create { trace(args[1]); }
// stderr:       |                       ^~~~~~~
// stderr:       = there are: args[0]->pr_pid, args[0]->pr_ppid, args[0]->pr_fname
// stderr: <command line>:1:23: error: `args[0]` is not a value by itself
// stderr:     1 | proc:::create { trace(args[0]); }
// stderr:       |                       ^~~~~~~
// stderr:       = name one of its fields; `dtq -lv` lists them
// stderr: <command line>:1:28: error: an index into `args` must be an integer constant
// stderr:     1 | proc:::create { trace(args[pid]); }
// stderr:       |                            ^~~
// stderr: <command line>:1:34: error: `args[0]` is a string in some of these probes, and a number in others
// stderr:     1 | proc:::exec, proc:::exit { trace(args[0]); }
// stderr:       |                                  ^~~~~~~
// stderr:       = give them separate clauses
// stderr: <command line>:1:15: error: this clause's probes have no `args[0]`
// stderr:     1 | BEGIN { trace(args[0]); }
// stderr:       |               ^~~~~~~
// stderr:       = its arguments have no names or types; use `arg0` to `arg9`
// status: 1
