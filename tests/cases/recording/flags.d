// A subcommand's name is a macro argument anywhere but first.
// run: dtq -q -s flags.d record
// run: dtq record -r first.strace
// run: dtq record -o /dev/null
// run: dtq record -o /dev/null make all
// run: dtq record -o /dev/null -r first.strace --stacks
// run: dtq info first.strace --force
BEGIN
{
	trace($$1);
	exit(0);
}
// stdout: record
// stderr: dtq: error: `dtq record` needs -o FILE, or `-o -` for standard output
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: say what to record: -c COMMAND, -p PID, --all or -r TRACE
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: `make` belongs to no flag; a trace is read with -r, and a command goes last, after `--`
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: --stacks, --samples and --probes add to the default recording of running processes; a script records what it needs, and -r all that there is
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: `--force` goes with `dtq record`, not with `dtq info`
// stderr: dtq: `dtq --help` lists the flags
// status: 2
