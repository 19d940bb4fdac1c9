// Without -q each firing gets a line that names its probe; an empty clause prints just that.
// run: dtq -s default.d
BEGIN { }
BEGIN { trace(1); trace("two"); trace(3L); }
BEGIN { printf("text"); }
BEGIN { silent = 1; }
BEGIN { @["key"] = count(); exit(0); }
END
// stdout: CPU     ID                    FUNCTION:NAME
// stdout:   0      1                           :BEGIN $
// stdout:   0      1                           :BEGIN           1  two                                                 3
// stdout:   0      1                           :BEGIN text
// stdout:   0      1                           :BEGIN $
// stdout:   0      2                             :END $
// stdout:
// stdout:   key                                                               1
// stderr: dtq: the script matched 6 probes
