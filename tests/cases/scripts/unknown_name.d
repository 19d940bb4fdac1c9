// A name that is neither a file nor a bundled script gets a suggestion.
// run: dtq -s count_syscall
// run: dtq -s 'BEGIN { exit(0); }'
// stderr: dtq: error: `count_syscall` is neither a file nor a bundled script; did you mean `count_syscalls`?
// stderr: dtq: error: `BEGIN { exit(0); }` is neither a file nor a bundled script; give a script's text with -n
// status: 1
