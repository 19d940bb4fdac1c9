// trunc() keeps the greatest values, with a negative count the least, and with no count none.
// args: -q -r values.strace
syscall::lseek:entry { @top[arg1] = sum(arg1); @least[arg1] = sum(arg1); @none[arg1] = count(); }

END
{
	trunc(@top, 2);
	trunc(@least, -2);
	trunc(@none);
	printa("top %d\n", @top);
	printa("least %d\n", @least);
	printa("none %d\n", @none);
}
// stdout: top 3
// stdout: top 20
// stdout: least -3
// stdout: least 0
// stdout:
