// A trace with no script gets the bundled summary, and for a format of stacks the bundled profile.
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$here"/*.perf_script .
// run: dtq -s summary -r old.perf_script top=1 > expected; dtq -r old.perf_script top=1 > summary
// run: cmp expected summary && grep -c 'app`parse' summary; rm summary
// run: dtq -s summary --each old.perf_script new.perf_script > expected
// run: dtq --each old.perf_script new.perf_script | cmp expected - && echo same
// run: dtq -r old.perf_script --format folded
// run: echo 'app 1/1 [000] 1.000000: 10000000 cpu-clock:  400108 stackless+0x8 (/bin/app)' | dtq -r - --format folded
// run: dtq -r old.perf_script new.perf_script
// run: dtq -c true
// stdout: 1
// stdout: same
// stdout: app`main;app`log 1
// stdout: app`main;app`parse 5
// stdout: app`main;app`parse;vmlinux`copy 2
// stdout: app`main;perf-100.map`lookup 2
// stdout: app`stackless 1
// stderr: dtq: error: `new.perf_script` belongs to no flag; a trace is read with -r, and a command goes last, after `--`
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: no script was given: use -n 'TEXT' or -s FILE, as in `dtq -s count_syscalls -r TRACE`
// stderr: dtq: `dtq --help` lists the flags
// status: 2
