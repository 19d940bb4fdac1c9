#pragma D parameter most 100 "How many writes a file may take"

syscall::write:entry { @writes[fds[arg0].fi_name] = count(); }

END
{
	for (this->file : @writes)
		assert(aggval(@writes[this->file]) <= $most, "too many writes to %s", this->file);
}
