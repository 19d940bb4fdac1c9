// A flow has no duration of its own.
// args: -q -r ../../traces/flows.json
flow:::end { @ = sum(args[0]->duration); }
