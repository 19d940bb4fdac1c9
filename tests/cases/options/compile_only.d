// -e checks a script and does not run it.
// run: dtq -q -e -s compile_only.d; echo $?
// run: dtq -q -e -n 'BEGIN { trace(x); }'
BEGIN
{
	printf("ran\n");
	exit(9);
}
// stdout: 0
// stderr: <command line>:1:15: error: `x` has not been assigned or declared
// stderr:     1 | BEGIN { trace(x); }
// stderr:       |               ^
// stderr:       = a variable must be assigned or declared above the place where it is read
// status: 1
