// -l lists the probes, or those that a script matches, and -lv their fields.
// run: dtq -l -P dtrace
// run: dtq -l -r ../../traces/tasks.data -n 'proc:::exec*'
// run: dtq -lv -r ../../traces/tasks.data -n 'proc:::signal-handle'
// run: dtq -lv -r ../parts/mixed/whole.jsonl
// stdout:    ID   PROVIDER            MODULE                          FUNCTION NAME
// stdout:     1     dtrace                                                     BEGIN
// stdout:     2     dtrace                                                     END
// stdout:     3     dtrace                                                     ERROR
// stdout:    ID   PROVIDER            MODULE                          FUNCTION NAME
// stdout:     8       proc           vmlinux                                   exec
// stdout:     9       proc           vmlinux                                   exec-success
// stdout:    ID   PROVIDER            MODULE                          FUNCTION NAME
// stdout:    13       proc           vmlinux                                   signal-handle
// stdout:
// stdout: 	Argument Types
// stdout: 		args[0]: int
// stdout: 		args[1]: siginfo_t *
// stdout:
// stdout: 	Fields
// stdout: 		ppid: int64_t
// stdout: 		cpu: int64_t
// stdout: 		vtimestamp: uint64_t
// stdout: 		args[0]: int64_t
// stdout: 		args[1]->si_signo: int64_t
// stdout:
// stdout:    ID   PROVIDER            MODULE                          FUNCTION NAME
// stdout:     1     dtrace                                                     BEGIN
// stdout:     2     dtrace                                                     END
// stdout:     3     dtrace                                                     ERROR
// stdout:     4      event                                                     request
// stdout:
// stdout: 	Argument Types
// stdout: 		None
// stdout:
// stdout: 	Fields
// stdout: 		args->event: string
// stdout: 		args->ms: int64_t
// stdout:
