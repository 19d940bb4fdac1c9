// A thread's slices and the kernel's events in it share their self-> variables.
// args: -q -r ../../traces/shop.pftrace
span:shop::entry { self->slice = probefunc; }
span:shop::return { self->slice = NULL; }

sched:::off-cpu /self->slice != NULL/ { self->left = timestamp; }
sched:::on-cpu /self->left/ { @[self->slice] = sum(timestamp - self->left); self->left = 0; }
// stdout:
// stdout:   order                                                         10000
