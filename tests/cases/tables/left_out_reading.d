// An aggregation that a loop would read is not printed at the end, even if a constant rules that out.
inline int is_wanted = 0;

BEGIN
{
	@calls["read"] = count(); @time["read"] = sum(5); @bytes["read"] = sum(7);
	for (this->call : @calls) {
		row("calls", "CALL", this->call, "TIME", is_wanted ? aggval(@time[this->call]) : NULL,
		    is_wanted ? "BYTES" : NULL, aggval(@bytes[this->call]));
	}
	exit(0);
}
// stdout: CALL  TIME
// stdout: read     -
// stdout:
