// A tick is a rate or an interval, and fires though the script asks for no event.
// args: -q -r gaps.strace
tick-2, tick-4hz, tick-1500ms, tick-2sec, tick-900000us, tick-1m { @[probename] = count(); }
END { printa("%s %@d\n", @); }
// stdout: tick-2sec 2
// stdout: tick-1500ms 3
// stdout: tick-900000us 5
// stdout: tick-2 9
// stdout: tick-4hz 18
// stdout:
