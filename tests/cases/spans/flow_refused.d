// A flow has no duration of its own.
// args: -q -r ../../traces/flows.json
flow:::end { @ = sum(args[0]->duration); }
// stderr: flow_refused.d:3:22: error: this clause's probes have no `args[0]->duration`
// stderr:     3 | flow:::end { @ = sum(args[0]->duration); }
// stderr:       |                      ^~~~~~~~~~~~~~~~~
// stderr:       = there are: args[0]->serial, args[0]->span, args[0]->id, args[0]->process, args[0]->thread, args->size
// status: 1
