// A field that has fractions in one input is divided as a double in all, or else there is a doubt.
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$here"/mixed/* "$here"/quotients.d .
// run: dtq -qs quotients.d -r whole.jsonl -r fractions.jsonl
// run: dtq -qs quotients.d --each whole.jsonl fractions.jsonl
// run: dtq record -r whole.jsonl -o whole.dtq; dtq -qs quotients.d --each fractions.jsonl whole.dtq
// run: dtq -qn 'event::: { this->x = args->ms; this->x /= 2; @ = sum(this->x); }' --each whole.jsonl fractions.jsonl
// run: dtq -qn 'event::: /args->ms / 2 > 0.25/ { @ = count(); }' --each whole.jsonl fractions.jsonl
// run: for log in whole fractions; do dtq -qs quotients.d -r $log.jsonl --partial $log.part; done
// run: dtq merge whole.part fractions.part --partial both.part; dtq merge both.part; echo "status $?"
// run: cat fractions.jsonl | dtq -qs quotients.d --each -r whole.jsonl -r -; echo "status $?"
// run: dtq -qs quotients.d -r whole.jsonl --field-type ms=double --partial whole.part; dtq merge whole.part fractions.part
// run: for log in whole fractions; do dtq -qn 'event::: { @[(int64_t)args->ms / 100] = sum(args->ms); }' -r $log.jsonl --partial $log.part; done
// run: dtq merge whole.part fractions.part
// run: echo '{"event":"other","ms":0.5}' >other.jsonl; dtq -qs quotients.d --each whole.jsonl other.jsonl
// run: cat whole.jsonl other.jsonl >both.jsonl; dtq -qn 'event:::request { @ = sum(args->ms / 2); }' --each whole.jsonl both.jsonl
// run: dtq -qn 'event::: { @ = sum(args->ms / 2); }' -r fractions.jsonl --partial new.part; dtq merge "$here"/../../traces/version1_quotient.part new.part; echo "status $?"
event::: { @ = sum(args->ms / 2); }
// stdout:
// stdout:           153.625
// stdout:
// stdout:           153.625
// stdout:
// stdout:           153.625
// stdout:
// stdout:           153.625
// stdout:
// stdout:                 4
// stdout:
// stdout:           152.625
// stdout: status 4
// stdout:
// stdout:           152.625
// stdout: status 4
// stdout:
// stdout:           153.625
// stdout:
// stdout:                 0             7.25
// stdout:                 3              300
// stdout:
// stdout:            152.25
// stdout:
// stdout:               302
// stdout:
// stdout:           152.625
// stdout: status 4
// stderr: dtq: whole.jsonl: where an event has no pid or tid, they are 0; --pid-column and --tid-column say where to find them
// stderr: dtq: whole.jsonl: where an event has no name for its process, execname is <unknown>; --comm-column says where to find it
// stderr: dtq: whole.dtq: whole.jsonl: where an event has no pid or tid, they are 0; --pid-column and --tid-column say where to find them
// stderr: dtq: whole.dtq: whole.jsonl: where an event has no name for its process, execname is <unknown>; --comm-column says where to find it
// stderr: dtq: warning: a field has fractions in only some inputs, so the others have divided it as an integer; read them all again with `--field-type ms=double`
// stderr: dtq: warning: a field has fractions in only some inputs, so the others have divided it as an integer; read them all again with `--field-type ms=double`
// stderr: dtq: warning: a field has fractions in only some inputs, so the others have divided it as an integer; read them all again with `--field-type ms=double`
