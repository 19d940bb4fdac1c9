// In parts, END's table is made once, and CSV has one heading.
syscall::write:entry { @[execname] = sum(arg2); }
END { for (this->name : @) { row("written", "NAME", this->name, "BYTES", as_size(aggval(@[this->name]))); } }
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$here"/../checks/*.strace "$here"/parts.d .
// run: dtq -qs parts.d --each old.strace new.strace
// run: dtq -qs parts.d -r old.strace --partial 1; dtq -qs parts.d -r new.strace --partial 2; dtq merge 1 2 --format csv
// run: dtq -qn 'BEGIN { row("inputs", "NAME", inputname); }' --each old.strace new.strace --format csv
// stdout: NAME    BYTES
// stdout: app   4.20KiB
// stdout:
// stdout: NAME,BYTES
// stdout: app,4300
// stdout: NAME
// stdout: old.strace
// stdout: new.strace
