// A field's type is worked out for each event name, and a log needs no times.
// args: -q -r unitless.csv
event:::get { printf("%d\n", args->status + 1); }
event:::put { printf("%s %d\n", args->status, recorded("timestamp")); }
// stdout: 201
// stdout: ok 0
// stdout:
