// Two of the three writes come from put(). A trace without stacks is refused.
// run: dtq -s syscall_stacks -r callers.strace top=2
// run: dtq -s syscall_stacks -r callers.strace top=1 stacks=1 frames=2
// run: dtq -s syscall_stacks -r callers.strace call=write --format folded
// run: dtq -s syscall_stacks -r build.strace 2>&1 | grep -o 'error.*'
// stdout: Calls of write: 3
// stdout: SYSCALL  CALLS  SHARE  NAME
// stdout: write        2  66.7%  app
// stdout:     libc.so.6`write+0x10
// stdout:     app`put+0x8
// stdout:     app`main+0x20
// stdout: write        1  33.3%  app
// stdout:     libc.so.6`write+0x10
// stdout:     app`warn+0x4
// stdout:     app`main+0x40
// stdout:
// stdout: Calls of execve: 1
// stdout: SYSCALL  CALLS   SHARE  NAME
// stdout: execve       1  100.0%  <unknown>
// stdout:     libc.so.6`execve+0x7
// stdout:
// stdout: Kinds of call left out: 1. Use top=0 for all.
// stdout:
// stdout: Calls of write: 3
// stdout: SYSCALL  CALLS  SHARE  NAME
// stdout: write        2  66.7%  app
// stdout:     libc.so.6`write+0x10
// stdout:     app`put+0x8
// stdout: write        1  33.3%  (other stacks)
// stdout:
// stdout: Kinds of call left out: 2. Use top=0 for all.
// stdout:
// stdout: write;app;app`main;app`put;libc.so.6`write 2
// stdout: write;app;app`main;app`warn;libc.so.6`write 1
// stdout: error: this strace log does not hold user stacks for these probes
