// The numbers of a column have the same decimals, in Markdown as in text.
// run: dtq -qs markdown_decimals.d
// run: dtq -qs markdown_decimals.d --format markdown
BEGIN
{
	row("t", "MS", 410.0); row("t", "MS", 84.5); row("t", "MS", 19.875);
	@["a"] = sum(2.0); @["b"] = sum(2.5);
	exit(0);
}
// stdout:     MS
// stdout: 410.00
// stdout:  84.50
// stdout:  19.88
// stdout:
// stdout:   a                                                                 2
// stdout:   b                                                               2.5
// stdout:
// stdout: | MS |
// stdout: | ---: |
// stdout: | 410.00 |
// stdout: | 84.50 |
// stdout: | 19.88 |
// stdout:
// stdout: | key | `@ = sum()` |
// stdout: | --- | ---: |
// stdout: | `a` | 2.0 |
// stdout: | `b` | 2.5 |
