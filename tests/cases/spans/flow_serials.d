// Slices have the same serials whether or not flows are asked for, and flows survive a recording.
// run: dtq -r ../../traces/flows.json -qn 'span::work:entry { printf("%d\n", args[0]->serial); }'
// run: dtq record -r ../../traces/flows.json -o - 2>/dev/null | dtq -r - -qn 'span::work:entry { printf("%d\n", args[0]->serial); } flow:queue::end { printf("end of %d in %d\n", args[0]->serial, args[0]->span); }'
// stdout: 5
// stdout:
// stdout: end of 1 in 5
// stdout: 5
// stdout: end of 2 in 5
// stdout: end of 3 in 0
// stdout:
