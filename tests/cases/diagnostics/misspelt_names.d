// A name that is unknown is compared with the known ones, in every scope.
// run: dtq -n 'BEGIN { trace(execnmae); }'
// run: dtq -n 'BEGIN { self->start = 1; trace(self->strat); }'
// run: dtq -n 'BEGIN { self->start = 1; trace(start); }'
// run: dtq -n 'BEGIN { this->n = 1; trace(self->n); }'
// run: dtq -n 'BEGN { }'
// stderr: <command line>:1:15: error: `execnmae` has not been assigned or declared
// stderr:     1 | BEGIN { trace(execnmae); }
// stderr:       |               ^~~~~~~~
// stderr:       = did you mean `execname`?
// stderr: <command line>:1:32: error: `self->strat` has not been assigned or declared
// stderr:     1 | BEGIN { self->start = 1; trace(self->strat); }
// stderr:       |                                ^~~~~~~~~~~
// stderr:       = did you mean `self->start`?
// stderr: <command line>:1:32: error: `start` has not been assigned or declared
// stderr:     1 | BEGIN { self->start = 1; trace(start); }
// stderr:       |                                ^~~~~
// stderr:       = did you mean `self->start`?
// stderr: <command line>:1:28: error: `self->n` has not been assigned or declared
// stderr:     1 | BEGIN { this->n = 1; trace(self->n); }
// stderr:       |                            ^~~~~~~
// stderr:       = did you mean `this->n`?
// stderr: <command line>:1:1: error: `:::BEGN` matches no probe in this live trace
// stderr:     1 | BEGN { }
// stderr:       | ^~~~
// stderr:       = did you mean `:::BEGIN`?
// status: 1
