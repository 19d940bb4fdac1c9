// Each report gives the same from its own recording as from the trace.
// run: folder=$(mktemp -d); for script in cpu_report microstates sys_stat offcpu page_faults 'profile domain=switch'; do
// run:   dtq record --force -o $folder/run.dtq -s $script -r three_faults.perf_script >$folder/first
// run:   dtq -s $script -r $folder/run.dtq | cmp - $folder/first && test -s $folder/first && echo "$script: the same"
// run: done; rm -r $folder
// stdout: cpu_report: the same
// stdout: microstates: the same
// stdout: sys_stat: the same
// stdout: offcpu: the same
// stdout: page_faults: the same
// stdout: profile domain=switch: the same
