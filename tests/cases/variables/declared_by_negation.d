// `!` declares an element or a thread's variable that is first assigned further down.
BEGIN /!pending["sda"] && !self->busy/ { printf("%d\n", sizeof (pending["sda"])); }
BEGIN { pending["sda"]++; self->busy = 1; exit(0); }
// stdout: 8
// stdout:
