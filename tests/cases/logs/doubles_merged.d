// One log has only whole numbers where another has fractions.
// run: cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT
// run: echo '{"ts_us":1,"pid":1,"comm":"app","x":1}' >whole
// run: echo '{"ts_us":2,"pid":2,"comm":"app","x":2.5}' >part
// run: dtq record -r part -r whole -o both.dtq
// run: for traces in '-r whole -r part' '-r part -r whole' '-r both.dtq' '--each whole part'; do
// run:   dtq $traces -qn 'event::: { @ = sum(args->x); } END { printa("%@g", @); }'
// run: done
// stdout: 3.5
// stdout: 3.5
// stdout: 3.5
// stdout: 3.5
