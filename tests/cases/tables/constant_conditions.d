// A constant condition leaves out a column or a row, and names can be parameters.
#pragma D parameter wide 0 "Whether there is a third column"
#pragma D parameter title "NAME" "The first one's name"

syscall::write:entry
{
	if ($wide) {
		row("writes", $title, execname, "SIZE", as_size(arg2), "FD", as_key(arg0));
	} else {
		row("writes", $title, execname, recorded("cpu") ? "CPU" : NULL, cpu, "SIZE", as_size(arg2));
	}
}

END
/$wide > 1/
{
	row("unused", "N", 1);
}
// run: dtq -qs constant_conditions.d -r ../checks/old.strace --format csv
// run: dtq -qs constant_conditions.d -r ../checks/old.strace wide=1 title=WHO
// stdout: NAME,SIZE
// stdout: app,4096
// stdout: app,100
// stdout: WHO     SIZE  FD
// stdout: app  4.00KiB   3
// stdout: app     100B   3
// stdout:
