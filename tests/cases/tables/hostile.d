// Text from a trace forges no row and sends no escape, and wide characters line up.
BEGIN {
	row("t", "NAME", "a\nforged  1", "N", 1);
	row("t", "NAME", "\033[2J\xff\t", "N", 2);
	row("t", "NAME", "日本語", "N", 3);
	row("t", "NAME", "e\xcc\x81 🙂", "N", 4);
	row("t", "NAME", "=1+2, \"x\"", "N", -5);
	row("t", "NAME", "`a` | b \\| <b>@c", "N", 6);
	printf("# [link](x)\n\n```\n");
	exit(0);
}
// run: dtq -qs hostile.d
// run: dtq -qs hostile.d --format csv
// run: dtq -qs hostile.d --format markdown
// stdout: NAME               N
// stdout: a\nforged  1       1
// stdout: \x1b[2J\xff\t      2
// stdout: 日本語             3
// stdout: é 🙂               4
// stdout: =1+2, "x"         -5
// stdout: `a` | b \| <b>@c   6
// stdout: # [link](x)
// stdout:
// stdout: ```
// stdout:
// stdout: NAME,N
// stdout: "a
// stdout: forged  1",1
// stdout: "\x1b[2J\xff	",2
// stdout: 日本語,3
// stdout: é 🙂,4
// stdout: "'=1+2, ""x""",-5
// stdout: `a` | b \| <b>@c,6
// stdout:
// stdout: | NAME | N |
// stdout: | --- | ---: |
// stdout: | `a\nforged  1` | 1 |
// stdout: | `\x1b[2J\xff\t` | 2 |
// stdout: | `日本語` | 3 |
// stdout: | `é 🙂` | 4 |
// stdout: | `=1+2, "x"` | -5 |
// stdout: | `` `a` \| b \\x7c <b>@c `` | 6 |
// stdout:
// stdout:     # [link](x)
// stdout:
// stdout:     ```
// stderr: dtq: # [link](x)
// stderr: dtq: ```
