// A tracepoint's fields are args->FIELD, and one that an event lacks is a fault.
// args: -q -r ../../traces/tasks.data
event:::task_rename /args->newcomm == "io-reader"/ { printf("was %s\n", args->oldcomm); }
event:::task_rename, event:::sched_process_exec { @renames[args->newcomm != ""] = count(); }
ERROR /arg4 == DTRACEFLT_NOFIELD/ { @lacking = count(); }
END { printa("renames %@d\n", @renames); printa("lacking %@d\n", @lacking); }
// stdout: was io_threads
// stdout: renames 7
// stdout: lacking 3
// stdout:
// stderr: dtq: error: event_fields.d:4:60: in event:sched::sched_process_exec: the trace does not show `args->newcomm` for this event; test `present(args->newcomm)` first
// stderr: dtq: error: event_fields.d:4:60: in event:sched::sched_process_exec: the trace does not show `args->newcomm` for this event; test `present(args->newcomm)` first
// stderr: dtq: error: event_fields.d:4:60: in event:sched::sched_process_exec: the trace does not show `args->newcomm` for this event; test `present(args->newcomm)` first
