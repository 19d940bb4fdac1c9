// run: show() { printf "$1" | dtq -q -s folded_forms.d -r -; }
// Comments, spaces in frames, CRLF, control characters and a last line without its end.
// run: show '# made by hand\r\nmain;f (a.py:1) 2\r\n\r\nmain;g\033[0m\t1'
// Decimals make the numbers weights.
// run: show 'main;f 0.25\nmain;g 2\n'
// A difference has two counts on every line.
// run: printf 'main;f 5 3\nmain;g 0 1\n' | dtq -qr - -n 'event:::sample { printf("%d %d\n", args->before, args->samples); }'
// Other lines are counted.
// run: show 'a;b 1\na;b 1\na;b 1\nlost connection\na;b 1\na;c'
profile-*
{
	@samples[ufunc(arg1), args->unit] = count();
	@weights[ufunc(arg1), args->unit] = sum(args->weight);
}

END
{
	printa("%s, %s: %@d weigh %@d\n", @samples, @weights);
}
// stdout: g\x1b[0m, samples: 1 weigh 1
// stdout: f (a.py:1), samples: 2 weigh 2
// stdout:
// stdout: f, millionths: 1 weigh 250000
// stdout: g, millionths: 1 weigh 2000000
// stdout:
// stdout: 5 3
// stdout: 0 1
// stdout:
// stdout: b, samples: 4 weigh 4
// stdout:
// stderr: dtq: warning: standard input: line 4: not a stack and a count; 1 record skipped
// stderr: dtq: warning: standard input: line 6: the file ends within a line; 1 record skipped
