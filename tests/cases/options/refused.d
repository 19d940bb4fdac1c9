// A wrong option is a wrong command line after -x, and a wrong script in a pragma.
// run: dtq -n BEGIN -x quite; echo $?
// run: dtq -n BEGIN -x strsize
// run: dtq -n BEGIN -x strsize=1
// run: dtq -n BEGIN -x bufsize=big
// run: dtq -n BEGIN -x switchrate=often
// run: dtq -n BEGIN -x quiet=maybe
// run: dtq -n BEGIN -x cpu=0
// run: dtq -n '#pragma D option quite'; echo $?
// run: dtq -n '#pragma D optoin quiet'
// run: dtq -n '#pragma option quiet'
// run: dtq -n '#pragma D error not for this system'
// stdout: 2
// stdout: 1
// stderr: dtq: error: there is no option `quite`; did you mean `quiet`?
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: option `strsize` needs a value: strsize=VALUE
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: option `strsize` takes 2 to 1048576, not `1`
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: option `bufsize` takes a whole number, with k, m, g or t after it if wanted, not `big`
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: option `switchrate` takes a rate or an interval, such as 10hz or 100ms, not `often`
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: option `quiet` takes yes or no, not `maybe`
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: dtq has no option `cpu`; test `cpu` in the predicates
// stderr: dtq: `dtq --help` lists the flags
// stderr: <command line>:1:18: error: there is no option `quite`; did you mean `quiet`?
// stderr:     1 | #pragma D option quite
// stderr:       |                  ^~~~~
// stderr: <command line>:1:11: error: D has no such pragma
// stderr:     1 | #pragma D optoin quiet
// stderr:       |           ^~~~~~
// stderr:       = did you mean `option`?
// stderr: <command line>:1:9: error: D's pragmas begin with `#pragma D`
// stderr:     1 | #pragma option quiet
// stderr:       |         ^~~~~~
// stderr: <command line>:1:1: error: not for this system
// stderr:     1 | #pragma D error not for this system
// stderr:       | ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// status: 1
