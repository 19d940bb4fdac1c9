// run: dtq -r ../../traces/access.log --format svg
// stderr: dtq: error: the trace has no CPU samples to draw. Record some with `dtq record --samples 997`, or give a script whose aggregation has the frames as its keys, such as `-n 'PROBE { @[execname, probename] = count(); }'`; `dtq -l` lists the trace's probes
// status: 1
