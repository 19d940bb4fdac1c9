// Where a log leaves something open, the error names the cause and the flag.
// run: dtq -r unitless.csv -n 'event::: { trace(timestamp); }'
// run: dtq -r unitless.csv -n 'event::: { trace(args->status + 1); }'
// run: dtq -r unitless.csv -n 'event::: { trace(args->state); }'
// run: dtq -r unitless.csv -l --time-column when
// stderr: <command line>:1:18: error: this CSV file does not hold timestamps
// stderr:     1 | event::: { trace(timestamp); }
// stderr:       |                  ^~~~~~~~~
// stderr:       = `1700000000` in the column `ts` has no unit; give it with `--time-unit s`, `ms`, `us` or `ns`
// stderr: <command line>:1:18: error: this is a string, so no number can be added to it or taken from it
// stderr:     1 | event::: { trace(args->status + 1); }
// stderr:       |                  ^~~~~~~~~~~~
// stderr:       = strtoll() reads the number in a string, and `--field-type NAME=int` makes a log's field one; substr() gives the rest of a string
// stderr: <command line>:1:18: error: this clause's probes have no `args->state`
// stderr:     1 | event::: { trace(args->state); }
// stderr:       |                  ^~~~~~~~~~~
// stderr:       = there are: args->ts, args->event, args->status, args->cost
// stderr: dtq: error: --time-column: unitless.csv has no column `when`; it has ts, event, status, cost
// status: 1
