// Sound D that resembles another language keeps its meaning, and its errors keep their hints.
// run: hint() { dtq -r ../../traces/requests.csv -n "$1" 2>&1 | sed -n 's/^ *= //p'; }
// run: hint 'BEGIN { self->retval = 1; trace(retval); }'
// run: hint 'BEGIN { exit(1, "this and that <> count(*)"); }'
// run: hint 'BEGIN { exit(1, /* this and that */ 2); }'
// run: hint "BEGIN { trace(execnme[0] == 'a'); }"
// run: hint 'BEGIN { this->arg0 = 1; this->arg0 = "a"; }'
// run: dtq -qn 'BEGIN { comm = 2; nsecs =~ comm; printf("%d\n", nsecs); exit(0); }'
// stdout: did you mean `self->retval`?
// stdout: void exit(int status)
// stdout: void exit(int status)
// stdout: did you mean `execname`?
// stdout: a variable keeps the type of its declaration or first assignment
// stdout: -3
// stdout:
