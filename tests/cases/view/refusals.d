// run: dtq view pairs.csv pairs.csv --samples 97
// run: dtq view -o /dev/null
// run: dtq view pairs.csv other.csv -o /dev/null
// run: dtq view pairs.csv --stacks -o /dev/null
// run: dtq view pairs.csv -o no/such/folder.html
// run: dtq view pairs.csv -n 'BEGIN { trace(x); }' -o /dev/null
// run: echo nonsense | dtq view - -n 'BEGIN {}' -o /dev/null
// stderr: dtq: error: two traces are compared as they are; to merge them, give each with -r
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: `dtq view` needs a trace
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: there is no trace `other.csv`, and no script to give it to
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: --stacks, --samples and --probes go with -c, -p or --all, not with a trace
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: cannot write to no/such/folder.html: No such file or directory
// stderr: <command line>:1:15: error: `x` has not been assigned or declared
// stderr:     1 | BEGIN { trace(x); }
// stderr:       |               ^
// stderr:       = a variable must be assigned or declared above the place where it is read
// stderr: dtq: error: standard input is in no format that dtq reads. Its first line is `nonsense`. `--read-as lines` reads each line, and `--pattern '(?P<NAME>\S+) ...'` its fields
// status: 1
