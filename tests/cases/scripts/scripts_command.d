/*
 * scripts_command: a script that shows itself.
 *
 * `dtq scripts` takes a file as well as a name.
 *
 * Example: dtq -s scripts_command \
 *     top=3
 */

#pragma D parameter top 10 "The most rows"
#pragma D parameter call "*" "The calls"
// run: dtq scripts scripts_command.d | grep -v '^// '
// run: dtq scripts | grep '^errinfo' | tr -s ' '
// run: dtq scripts --source errinfo | cmp - ../../../scripts/errinfo.d
// run: dtq scripts errinf
// run: dtq scripts unknown_name.d
// run: dtq scripts errinfo top=3
// stdout: scripts_command: a script that shows itself.
// stdout:
// stdout: `dtq scripts` takes a file as well as a name.
// stdout:
// stdout: Parameters, with their defaults:
// stdout:   top=10    The most rows
// stdout:   call='*'  The calls
// stdout:
// stdout: Example:
// stdout:   dtq -s scripts_command \$
// stdout:     top=3
// stdout:
// stdout: Source:
// stdout:
// stdout: #pragma D parameter top 10 "The most rows"
// stdout: #pragma D parameter call "*" "The calls"
// stdout: errinfo which system calls fail, for whom, and why
// stderr: dtq: error: `errinf` is neither a file nor a bundled script; did you mean `errinfo`?
// stderr: dtq: error: unknown_name.d has no header to show: it does not begin with a comment that has `/*` and ` */` on lines of their own
// stderr: dtq: error: `dtq scripts` takes one name; to run a script, write `dtq -s errinfo ...`
// stderr: dtq: `dtq --help` lists the flags
// status: 2
