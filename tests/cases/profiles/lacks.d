// A script is told what a profile does not hold.
// run: dtq -qr ../../traces/cpu.pprof -n 'profile-100 { @[timestamp] = count(); }'
// run: dtq -qr ../../traces/cpu.pprof -n 'profile-100 { @[stack()] = count(); }'
// run: dtq -qr ../../traces/cpu.pprof -n 'syscall:::entry { @ = count(); }'
// stderr: <command line>:1:17: error: this pprof profile does not hold timestamps
// stderr:     1 | profile-100 { @[timestamp] = count(); }
// stderr:       |                 ^~~~~~~~~
// stderr:       = it does not say when a sample was taken
// stderr: <command line>:1:17: error: this pprof profile does not hold kernel stacks for these probes
// stderr:     1 | profile-100 { @[stack()] = count(); }
// stderr:       |                 ^~~~~~~
// stderr:       = all the frames of a profile are in ustack()
// stderr: <command line>:1:1: error: `syscall:::entry` matches no probe in this pprof profile
// stderr:     1 | syscall:::entry { @ = count(); }
// stderr:       | ^~~~~~~~~~~~~~~
// stderr:       = a profile has only profile-N and event::: probes; `dtq -l` lists a trace's probes, and -Z lets a description match none
// status: 1
