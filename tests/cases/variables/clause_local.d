// A this-> variable is shared by the clauses of one firing.
// args: -q -r threads.strace
syscall::close:entry { this->twice = arg0 * 2; }
syscall::close:entry /this->twice > 6/ { this->label = "large"; }
syscall::close:entry /this->twice > 6/ { printf("%d %s\n", this->twice, this->label); }
// stdout: 8 large
// stdout:
// stderr: dtq: threads.strace: the log ends while its command is still running
