// An unset dynamic string is NULL, which differs from "" and faults when it is printed.
self string name;
string names[int];

BEGIN { printf("%d %d %d\n", self->name == NULL, names[1] == NULL, self->name == ""); }
BEGIN { printf("%s\n", self->name); }
BEGIN { printf("%d\n", strlen(names[1])); }
BEGIN { self->name = ""; printf("%d\n", self->name == NULL); }
BEGIN { self->name = NULL; printf("%s\n", self->name != NULL ? self->name : "unset"); }
BEGIN { exit(0); }
// stdout: 1 1 0
// stdout: 0
// stdout: unset
// stdout:
// stderr: dtq: error: unset_is_null.d:6:24: in dtrace:::BEGIN: invalid address (0x0): a NULL pointer, or a string that is not set
// stderr: dtq: error: unset_is_null.d:7:31: in dtrace:::BEGIN: invalid address (0x0): a NULL pointer, or a string that is not set
