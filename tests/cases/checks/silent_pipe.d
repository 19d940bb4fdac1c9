// The time can be up before a trace has begun.
// run: cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && mkfifo pipe && exec 3<>pipe
// run: dtq check -s no_network -r - --timeout 50ms <&3 2>&1 | grep -v '^  |'
// stdout: FAILED: the time was up before the trace could be read
// stdout: dtq: failed 1 of 1 check (status 4)
