// An option that has no effect says so once, however it is set.
// args: -q -x switchrate=10hz
#pragma D option switchrate=1hz
#pragma D option dynvarsize=16m

BEGIN
{
	setopt("switchrate", "2hz");
	setopt("aggrate", "1s");
	setopt("aggrate", "2s");
	exit(0);
}
// stdout:
// stderr: dtq: warning: the options `switchrate`, `dynvarsize` have no effect in dtq; `statesize` limits a script's memory
// stderr: dtq: warning: the option `aggrate` has no effect in dtq
