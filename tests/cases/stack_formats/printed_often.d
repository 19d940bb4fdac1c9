// What is printed again and again counts once, unless it is emptied in between.
profile-* { @kept[execname] = count(); @emptied[execname] = count(); }
tick-30ms, END { printa(@kept); printa(@emptied); trunc(@emptied); }
// run: dtq -qs printed_often.d -r old.perf_script --format folded
// run: dtq -qn 'profile-* { @[execname] = count(); }' --each old.perf_script new.perf_script --format folded
// run: dtq -qn 'profile-* { row("t", "NAME", execname); }' --each old.perf_script --format svg
// stdout: @kept;app 10
// stdout: @emptied;app 10
// stdout: app 30
// stderr: dtq: error: old.perf_script: with --each or --partial, --format svg holds only what END gives, and the script prints `t` before that; it is left out
// stderr: dtq: error: no input could be used
// status: 1
