// run: try() { dtq -qn "BEGIN { $1 exit(0); }" 2>&1 | grep -v '^ *[0-9]* |'; }
// run: try 'row();'
// run: try 'row("t");'
// run: try 'row("t", "A");'
// run: try 'row("t", 1, 2);'
// run: try 'row(execname, "A", 1);'
// run: try 'row("t", "", 1);'
// run: try 'row("t", "A", 1, "A", 2);'
// run: try 'row("t", "A", (int *)8);'
// run: try 'row("t", "A", 1); row("t", "B", 1);'
// run: try 'row("t", "A", 1); row("t", "A", "x");'
// run: try 'row("t", "A", as_size(1)); row("t", "A", as_duration(1));'
// run: try 'row("t", "A", pid ? as_percent(1, 2) : as_percent(1, 2, 3));'
// run: try 'trace(as_size("x"));'
// run: try 'trace(as_decimal(1, 16));'
// run: try 'trace(as_decimal(1, pid));'
// run: try 'row = 1; as_size = 2; printf("%d %d %.1f\n", row + as_size, as_duration(5) * 2, as_percent(1, 4));'
// stdout: <command line>:1:9: error: row() takes at least 1 argument, not 0
// stdout:       = void row(string table, string column, value, ...)
// stdout: <command line>:1:13: error: this row has no column
// stdout:       = as in `row("calls", "NAME", execname, "COUNT", n)`
// stdout: <command line>:1:18: error: the column `A` lacks its value
// stdout: <command line>:1:18: error: the name of a column must be a constant string
// stdout:       = as in `row("calls", "NAME", execname, "COUNT", n)`
// stdout: <command line>:1:13: error: the name of a table must be a constant string
// stdout:       = as in `row("calls", "NAME", execname, "COUNT", n)`
// stdout: <command line>:1:18: error: the name of a column cannot be empty
// stdout: <command line>:1:26: error: this row has a column `A` already
// stdout: <command line>:1:23: error: a cell must be a number, a string or a stack, not `int *`
// stdout: <command line>:1:27: error: the table `t` has the columns `A` elsewhere, but `B` here
// stdout:       = give it the same columns, with NULL for an empty cell, or another name
// stdout: <command line>:1:41: error: the column `A` is a number elsewhere, but a string here
// stdout:       = a column holds one kind of value; NULL leaves a cell empty
// stdout: <command line>:1:50: error: the column `A` is as_size() elsewhere, but as_duration() here
// stdout:       = a column holds one kind of value; NULL leaves a cell empty
// stdout: <command line>:1:48: error: the column `A` is as_percent() elsewhere, but as_percent() to 3 decimals here
// stdout:       = a column holds one kind of value; NULL leaves a cell empty
// stdout: <command line>:1:23: error: as_size() takes a number, not `string`
// stdout:       = strtoll() reads the number in a string, and `--field-type NAME=int` makes a log's field one
// stdout: <command line>:1:29: error: there can be 0 to 15 decimals, not 16
// stdout: <command line>:1:29: error: the number of decimals must be an integer constant
// stdout: 3 10 25.0
// stdout:
