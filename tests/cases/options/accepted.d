// Sizes and rates take units, and pragmas that mean nothing here are passed over.
// args: -b 4m -x dynvarsize=16M -x aggrate=10hz
#pragma D option quiet
#pragma D option strsize=1k
#pragma D option switchrate=100ms
#pragma D option bufpolicy=ring
#pragma ident "1.0"
#pragma another_tool setting

BEGIN
{
	printf("%d\n", sizeof (string));
	exit(0);
}
// stdout: 1024
// stdout:
// stderr: dtq: warning: the options `dynvarsize`, `aggrate`, `switchrate`, `bufpolicy` have no effect in dtq; `statesize` limits a script's memory
