// run: dtq -qs parameters.d
// run: dtq -qs parameters.d wait=1.5ms 'say "\"' -- -2K
// run: dtq -qs parameters.d label=a=b first_probe=END
// run: dtq -qs parameters.d wait=5
// run: dtq -qs parameters.d size=big
// run: dtq -qs parameters.d sise=1
// run: dtq -qs parameters.d size=1 size=2
// run: dtq -qn '#pragma D parameter name read'
#pragma D parameter label "none" "Any text"
#pragma D parameter size 4K
#pragma D parameter wait 2s "A time"
#pragma D parameter first_probe "BEGIN"
dtrace:::$first_probe { printf("%s: %s %d %d %s\n", probename, $label, $size, $wait, $$wait); }
BEGIN { exit(0); }
// stdout: BEGIN: none 4096 2000000000 2s
// stdout:
// stdout: BEGIN: say "\" -2048 1500000 1.5ms
// stdout:
// stdout: END: a=b 4096 2000000000 2s
// stdout:
// stderr: dtq: error: `wait` takes a time with its unit, such as 250us, 10ms or 1.5s, not `5`
// stderr: dtq: error: `size` takes a whole number, with K, M or G after it if wanted, not `big`
// stderr: dtq: error: there is no parameter `sise`; the script has: first_probe, label, size, wait
// stderr: dtq: error: `size` is given twice
// stderr: <command line>:1:1: error: this should read `#pragma D parameter NAME DEFAULT "what it is for"`
// stderr:     1 | #pragma D parameter name read
// stderr:       | ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// stderr:       = the default is a number such as 10, 4K or 0.5, a time such as 5ms, or "text"
// status: 1
