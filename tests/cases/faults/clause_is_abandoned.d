// A fault discards its clause's output, keeps earlier stores, and fires ERROR before the next.
BEGIN
{
	zero = 0;
	kept = 1;
	@kept = count();
	printf("discarded\n");
	kept = 2 / zero;
	exit(1);
}

BEGIN { printf("kept %d\n", kept); printa("counted %@d\n", @kept); exit(0); }
ERROR { printf("division by zero: %d\n", arg4 == DTRACEFLT_DIVZERO); }
// stdout: division by zero: 1
// stdout: kept 1
// stdout: counted 1
// stdout:
// stderr: dtq: error: clause_is_abandoned.d:8:9: in dtrace:::BEGIN: divide-by-zero
