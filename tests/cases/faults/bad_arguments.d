// A function that is given a value that it cannot use faults, and says why.
BEGIN { zero = 0; @ = count(); }
BEGIN { normalize(@, zero); }
BEGIN { trace(lltostr(5, zero)); }
BEGIN { trace(inet_ntop(zero, alloca(16))); }
BEGIN { bcopy(alloca(8), alloca(8), zero - 1); }
BEGIN { commit(zero + 99); }
BEGIN { *(char *)"literal" = 'x'; }
BEGIN { trunc(@); exit(0); }
// stdout:
// stderr: dtq: error: bad_arguments.d:3:9: in dtrace:::BEGIN: divide-by-zero: normalize() was given 0
// stderr: dtq: error: bad_arguments.d:4:15: in dtrace:::BEGIN: illegal operation: the base must be 2 to 36
// stderr: dtq: error: bad_arguments.d:5:15: in dtrace:::BEGIN: illegal operation: the family must be AF_INET or AF_INET6
// stderr: dtq: error: bad_arguments.d:6:9: in dtrace:::BEGIN: invalid size (-1)
// stderr: dtq: error: bad_arguments.d:7:9: in dtrace:::BEGIN: illegal operation: there is no such speculation
// stderr: dtq: error: bad_arguments.d:8:9: in dtrace:::BEGIN: invalid address (0xd500000003000000): that memory is read-only
