// A mistake in a parameter is refused, and a trace without pairs says so.
// run: for words in key=idd from=job_start scope=thread top=0; do
// run:   dtq -s intervals -r intervals.jsonl $words 2>&1 | head -1 | sed 's/.*error: //'; done
// run: dtq -s intervals -r untimed.strace 2>&1 | head -1 | sed 's/.*error: //'
// run: dtq -s intervals -r long.strace
// stdout: this clause's probes have no `args->idd`
// stdout: from= and to= go together
// stdout: scope= must be trace or process
// stdout: top= must be 1 or more
// stdout: this strace log does not hold timestamps
// stdout: No probe that starts or ends an interval has fired.
// stdout:
