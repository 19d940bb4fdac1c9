// The trace ends at 9.001, within app's write, which has run for 1 ms, and within the soft interrupt,
// which has run for 1 ms besides the hard one's 2. worker's write takes 1 ms.
// run: dtq -s cpu_report -r two_cpus.ftrace --to 9001us --format json |
// run:   grep -E '"(KIND|CALL)":"(Kernel|First|Second|Total|write|soft|hard)' | grep -v '"PID"' | grep -o '{[^{}]*}'
// stdout: {"KIND":"Kernel","TIME":4000000,"OF TOTAL":22.219753360737695,"OF BUSY":22.219753360737695}
// stdout: {"KIND":"First-level interrupts","TIME":2000000,"OF TOTAL":11.109876680368847,"OF BUSY":11.109876680368847}
// stdout: {"KIND":"Second-level interrupts","TIME":1001000,"OF TOTAL":5.560493278524608,"OF BUSY":5.560493278524608}
// stdout: {"KIND":"Total","TIME":18002000,"OF TOTAL":100,"OF BUSY":null}
// stdout: {"CALL":"write","TIME":2000000,"OF BUSY":11.109876680368847,"COUNT":2,"PARTIAL":1,"MIN":1000000,"MEAN":1000000,"MAX":1000000}
// stdout: {"KIND":"hard","HANDLER":"eth0","TIME":2000000,"OF BUSY":11.109876680368847,"COUNT":1,"PARTIAL":0,"MIN":2000000,"MEAN":2000000,"MAX":2000000}
// stdout: {"KIND":"soft","HANDLER":"NET_RX","TIME":1001000,"OF BUSY":5.560493278524608,"COUNT":1,"PARTIAL":1,"MIN":null,"MEAN":null,"MAX":null}
