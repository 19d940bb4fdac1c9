// normalize() changes only the display, until denormalize().
BEGIN { @ = sum(1999); normalize(@, 1000); printa("%@d\n", @); }
BEGIN { @ = sum(1); printa("%@d\n", @); }
BEGIN { denormalize(@); printa("%@d\n", @); exit(0); }
// stdout: 1
// stdout: 2
// stdout: 2000
// stdout:
