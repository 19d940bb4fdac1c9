// Only the reads have a user, and the write's `error` is null.
// run: dtq -q -s present.d -r ../../traces/requests.jsonl
// run: dtq -n 'event::: { trace(present(pid + 1)); }' -r ../../traces/requests.jsonl
event::: { printf("%s %d %d %d\n", probename, present(args->user.id), present(args->path), is_live()); }
event::: /present(args->cached)/ { printf("cached %d\n", args->cached); }
// stdout: read 1 1 0
// stdout: read 1 1 0
// stdout: write 0 1 0
// stdout: cached 0
// stdout:
// stderr: <command line>:1:26: error: present() takes a field of the event
// stderr:     1 | event::: { trace(present(pid + 1)); }
// stderr:       |                          ^~~~~~~
// stderr:       = such as `args->name`, `args[0]`, `arg2` or `ppid`
// status: 1
