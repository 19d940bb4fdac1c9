// A script knows whether it runs in parts, and END knows which probes the inputs had.
// run: dtq -s in_parts.d -r logs/1.jsonl
// run: dtq -s in_parts.d --each logs
#pragma D option quiet
event:::request { for (this->part : split(args->path, "/")) { @parts = count(); } }
END { printf("%d %d %d\n", in_parts, recorded("event:::request"), recorded("sched:::off-cpu")); }
// stdout: 0 1 0
// stdout:
// stdout:                 2
// stdout: 1 1 0
// stdout:
// stdout:                 4
