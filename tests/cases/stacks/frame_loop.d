// `for` runs over a stack's frames, from the innermost.
// run: dtq -q -s frame_loop.d -r ../reports/ten_samples.perf_script
// run: dtq -q -n 'BEGIN { for (this->frame : "text") { } }'
// run: dtq -q -n 'BEGIN { for (this->a, this->b : (dt_stack_t)"") { } }'
profile-100
/arg0 != 0/
{
	for (this->outer : stack()) {
		for (this->inner : ustack(1)) {
			printf("%a under %a\n", this->outer, ufunc(this->inner));
		}
	}
	for (this->outer : (dt_stack_t)"") {
		printf("never\n");
	}
}
// stdout: vmlinux`copy+0x8 under app`parse
// stdout: vmlinux`vfs_read+0x8 under app`parse
// stdout: vmlinux`net_rx+0x8 under app`emit
// stdout: vmlinux`handle_softirqs+0x8 under app`emit
// stdout:
// stderr: <command line>:1:28: error: a loop runs over an aggregation, a stack or a split(), not `string`
// stderr:     1 | BEGIN { for (this->frame : "text") { } }
// stderr:       |                            ^~~~~~
// stderr: <command line>:1:23: error: a loop over a stack or the parts of a string has one variable
// stderr:     1 | BEGIN { for (this->a, this->b : (dt_stack_t)"") { } }
// stderr:       |                       ^~~~~~~
// status: 1
