// profile-N fires on a recording's samples, with a warning if their rate is not N.
// args: -q -r ../../traces/cpu_clock.data
profile-997 { @same = count(); }
profile-99 { @other = count(); }
END { printa("%@d %@d\n", @same, @other); }
// stdout: 245 245
// stdout:
// stderr: profile.d:4:1: warning: this fires on the trace's samples, at 997 Hz
// stderr:     4 | profile-99 { @other = count(); }
// stderr:       | ^~~~~~~~~~
