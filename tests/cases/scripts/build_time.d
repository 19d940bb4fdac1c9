// Headers are slices in one trace and asynchronous spans in the other. List<int> is within
// List<List<int>>, so their family counts its time once.
// run: dtq -s build_time --each build_old.json build_new.json
// run: dtq -s build_time -r nested.json
