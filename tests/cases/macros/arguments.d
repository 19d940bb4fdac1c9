// $N is a number or a name, $$N is a string, and $0 is the script.
// args: -q -- 0x10 -3 'two words' total BEGIN
$5
{
	$4 = $1 + $2;
	printf("%d %s %s %s\n", total, $$1, $$3, $$0);
	exit(0);
}
// stdout: 13 0x10 two words arguments.d
// stdout:
