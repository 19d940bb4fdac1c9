// The aggsort options choose what rows are sorted by, and in which direction.
// run: for x in '' aggsortrev aggsortpos=1 aggsortkey 'aggsortkey -x aggsortkeypos=1'; do
// run:   dtq -q -s sort_options.d ${x:+-x $x}
// run: done
BEGIN
{
	@first["a", "z"] = sum(2); @second["a", "z"] = sum(30);
	@first["b", "x"] = sum(3); @second["b", "x"] = sum(10);
	@first["c", "y"] = sum(1); @second["c", "y"] = sum(20);
	printa("%s%s=%@d,%@d;", @first, @second);
	exit(0);
}
// stdout: cy=1,20;az=2,30;bx=3,10;
// stdout: bx=3,10;az=2,30;cy=1,20;
// stdout: bx=3,10;cy=1,20;az=2,30;
// stdout: az=2,30;bx=3,10;cy=1,20;
// stdout: bx=3,10;cy=1,20;az=2,30;
