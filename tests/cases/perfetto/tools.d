// What is not read is counted, a pipe and a recording give the same answer, and what the trace lacks
// comes with advice.
// run: dtq -r ../../traces/shop.pftrace -qn '::: /probeprov == "flow"/ { @ = count(); }'
// run: cat ../../traces/shop.pftrace | dtq -r - -qn 'span:::return, sched:::on-cpu, profile-99 { @[probename] = count(); }'
// run: dtq record -r ../../traces/shop.pftrace -o - 2>/dev/null | dtq -r - -qn 'span:::return, sched:::on-cpu, profile-99 { @[probename] = count(); }' 2>/dev/null
// run: dtq -r ../../traces/shop.pftrace -qn 'intr:::entry { @ = count(); }'
