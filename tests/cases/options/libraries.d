// -L loads a folder's libraries, each after those that it depends on.
// run: dtq -q -s libraries.d -L library
// run: dtq -q -s libraries.d -L library -x nolibs
// run: dtq -q -s libraries.d -L absent
BEGIN
{
	printf("%d\n", BLOCK_BYTES);
	exit(0);
}
// stdout: 4096
// stdout:
// stderr: libraries.d:7:17: error: `BLOCK_BYTES` has not been assigned or declared
// stderr:     7 |  printf("%d\n", BLOCK_BYTES);
// stderr:       |                 ^~~~~~~~~~~
// stderr:       = a variable must be assigned or declared above the place where it is read
// stderr: dtq: error: cannot read the library folder absent: No such file or directory
// status: 1
