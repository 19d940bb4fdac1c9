// A row that reads the fields of a probe which the trace lacks is no part of any table.
nowhere:::nothing { row("unused", "A", args->a); }
BEGIN { row("t", "A", pid < 0 ? 1 : NULL, "B", as_size(1024), "C", "c"); }
// args: -qZ -r ../checks/old.strace --format csv
// stdout: A,B,C
// stdout: ,1024,c
