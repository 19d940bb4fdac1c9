// run: printf '{"user":"ann","latency_ms":1}\n{"user":null}\n{"user":""}\n' | dtq -qr - -s null_guard.d
// run: printf '{"user":"ann","latency_ms":1}\n' | dtq -qr - -n 'event::: { seen[args->user] = args->latency; }'
// run: printf '{"user":"ann","latency_ms":1}\n' | dtq -qr - -n 'event::: { seen[args->user] = seen[args->user] + 1; }'
event::: /args->user != NULL/ { printf("[%s]\n", args->user); }
event::: /args->user == NULL/ { printf("nobody\n"); }
// stdout: [ann]
// stdout: nobody
// stdout: []
// stdout:
// stderr: <command line>:1:31: error: this clause's probes have no `args->latency`
// stderr:     1 | event::: { seen[args->user] = args->latency; }
// stderr:       |                               ^~~~~~~~~~~~~
// stderr:       = did you mean `args->latency_ms`?
// stderr: <command line>:1:31: error: `seen` has not been assigned or declared
// stderr:     1 | event::: { seen[args->user] = seen[args->user] + 1; }
// stderr:       |                               ^~~~
// stderr:       = declare it above the clause with its key's type, as in `int64_t seen[string];`
// status: 1
