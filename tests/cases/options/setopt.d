// setopt() changes the options of the output from there on, and reports any other.
BEGIN { @["a"] = sum(2); @["b"] = sum(1); printa("%s", @); printf("\n"); }
BEGIN { setopt("aggsortkey"); printa("%s", @); printf("\n"); }
BEGIN { setopt("aggsortkey", "false"); printa("%s", @); printf("\n"); }
BEGIN { setopt("strsize", "16"); }
BEGIN { exit(0); }
// stdout: ba
// stdout: ab
// stdout: ba
// stdout:
// stderr: dtq: error: setopt.d:5:9: in dtrace:::BEGIN: option `strsize` cannot change while the script runs
