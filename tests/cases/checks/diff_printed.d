// What a script prints once and then empties is compared. What it does so at intervals is not.
syscall::write:entry { @once = count(); @often = count(); @unseen = count(); }
tick-2500us { printa(@often); trunc(@often); clear(@unseen); }
END { printa(@once); trunc(@once); }
// run: dtq diff -s diff_printed.d old.strace new.strace
// run: dtq diff -n 'syscall::write:entry { trace(arg2); }' old.strace new.strace
// run: dtq diff -s diff_printed.d old.strace
// stdout: @once: count
// stdout:          OLD          NEW       CHANGE
// stdout:            2            5           +3    +150.0%
// stderr: dtq: warning: old.strace: @often is reset during the run, so it has no total and is left out
// stderr: dtq: warning: old.strace: @unseen is reset during the run, so it has no total and is left out
// stderr: dtq: warning: new.strace: @often is reset during the run, so it has no total and is left out
// stderr: dtq: warning: new.strace: @unseen is reset during the run, so it has no total and is left out
// stderr: dtq: error: the script has no aggregation or table to compare
// stderr: dtq: error: `dtq diff` needs two traces: the old one, and then the new one
// stderr: dtq: `dtq --help` lists the flags
// status: 2
