// A function's local is NULL until something else is stored in it.
BEGIN { @[1] = sum(10); @[2] = sum(25); @[3] = sum(45); }

function void steps()
{
	int64_t last = NULL;
	int64_t total = NULL;
	for (this->key : @) {
		row("steps", "KEY", as_key(this->key), "LAST", last, "BEFORE", total);
		last = as_duration(aggval(@[this->key]));
		total += last;
	}
}

BEGIN { steps(); exit(0); }
// stdout: KEY  LAST  BEFORE
// stdout:   1     -       -
// stdout:   2  10ns      10
// stdout:   3  25ns      35
// stdout:
