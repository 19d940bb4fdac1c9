// What is not read is counted, a pipe and a recording give the same answer, and what the trace lacks
// comes with advice.
// run: dtq -r ../../traces/shop.pftrace -qn '::: /probeprov == "flow"/ { @ = count(); }'
// run: cat ../../traces/shop.pftrace | dtq -r - -qn 'span:::return, sched:::on-cpu, profile-99 { @[probename] = count(); }'
// run: dtq record -r ../../traces/shop.pftrace -o - 2>/dev/null | dtq -r - -qn 'span:::return, sched:::on-cpu, profile-99 { @[probename] = count(); }' 2>/dev/null
// run: dtq -r ../../traces/shop.pftrace -qn 'intr:::entry { @ = count(); }'
// stdout:
// stdout:                 3
// stdout:
// stdout:   profile-99                                                        3
// stdout:   return                                                            3
// stdout:   on-cpu                                                            4
// stdout:
// stdout:   profile-99                                                        3
// stdout:   return                                                            3
// stdout:   on-cpu                                                            4
// stderr: dtq: ../../traces/shop.pftrace: these are not read, and fired no probe: android_log (1)
// stderr: <command line>:1:1: error: `intr:::entry` matches no probe in this Perfetto trace
// stderr:     1 | intr:::entry { @ = count(); }
// stderr:       | ^~~~~~~~~~~~
// stderr:       = add `irq/*` to `ftrace_events`; `dtq -l` lists a trace's probes, and -Z lets a description match none
// status: 1
