// What is whole is read, and a file with nothing whole is refused.
// run: first() { head -c $1 ../../traces/$2 | dtq -q -s damage.d -r -; }
// run: first 150 cpu.pprof
// run: first 310 cpu.pprof
// run: first 300 shop.cpuprofile
// run: first 625 shop.cpuprofile
// run: first 400 shop.speedscope.json
// run: first 900 cart.jfr
// run: first 2000 cart.jfr
// run: cat ../../traces/cpu.pprof ../../traces/cpu.pprof | dtq -q -s damage.d -r -
// Nodes that are their own callers.
// run: echo '{"nodes":[{"id":1,"callFrame":{"functionName":"a"},"children":[1]}],"samples":[1,7]}' | dtq -q -s damage.d -r -
// Frames that are closed out of turn.
// run: sed 's/"C","frame":2/"C","frame":0/' ../../traces/shop.speedscope.json | dtq -q -s damage.d -r -
profile-*
{
	@samples = count();
	depth = ustackdepth;
}

END
{
	printa("%@d samples", @samples);
}
// stdout: 5 samples
// stdout: 4 samples
// stdout: 3 samples
// stdout: 2 samples
// stdout: 2 samples
// stdout: 3 samples
// stderr: dtq: error: cannot read standard input: byte 148: the file ends within a protobuf field, and its names do not come before that
// stderr: dtq: warning: standard input: byte 310: the file ends early; an unknown number of records skipped
// stderr: dtq: error: cannot read standard input: byte 289: the file ends within its JSON, and no sample comes before that
// stderr: dtq: warning: standard input: byte 625: the file ends within its JSON; an unknown number of records skipped
// stderr: dtq: warning: standard input: byte 391: the file ends within its JSON; an unknown number of records skipped
// stderr: dtq: error: cannot read standard input: byte 0: the file ends within a chunk, and no chunk of it is whole
// stderr: dtq: warning: standard input: byte 1426: the file ends within a chunk; an unknown number of records skipped
// stderr: dtq: error: standard input is several profiles joined together; give each of them a -r of its own
// stderr: dtq: standard input: it refers to nodes that it lacks; their frames are [unknown]
// stderr: dtq: warning: standard input: byte 509: an event that closes another frame than the innermost; an unknown number of records skipped
