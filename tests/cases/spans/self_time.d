// Slices nest, so a stack in self-> variables gives each one's own time.
// args: -q -r ../../traces/phases.json
span:::entry
{
	self->inner[++self->depth] = 0;
}

span:::return
{
	@[probefunc] = sum(args[0]->duration - self->inner[self->depth]);
	self->inner[--self->depth] += args[0]->duration;
}

span:::counter
{
	printf("%s %s %d\n", execname, probefunc, args->used);
}
// stdout: browser heap 1024
// stdout:
// stdout:   paint                                                          2250
// stdout:   frame                                                          7750
