// Headers are slices in one trace and asynchronous spans in the other. List<int> is within
// List<List<int>>, so their family counts its time once.
// run: dtq -s build_time --each build_old.json build_new.json
// run: dtq -s build_time -r nested.json
// stdout: FILES   TOTAL  FRONTEND  BACKEND
// stdout:     2  1.37ms    1.00ms    300us
// stdout:
// stdout: TOTAL  FRONTEND  BACKEND  FILE
// stdout: 950us     600us    300us  build_old.json
// stdout: 420us     400us      0ns  build_new.json
// stdout:
// stdout: TOTAL   SELF  TIMES  HEADER
// stdout: 550us  330us      2  shop.h
// stdout: 220us  220us      2  vector
// stdout:
// stdout:  TOTAL    SELF  TIMES  TEMPLATE
// stdout: 80.0us  50.0us      1  List<List<int>>
// stdout: 30.0us  30.0us      1  List<int>
// stdout: 20.0us  20.0us      1  List<int>::add<char>
// stdout:
// stdout:  TOTAL    SELF  TIMES  TEMPLATE FAMILY
// stdout: 80.0us  80.0us      2  List<$>
// stdout: 20.0us  20.0us      1  List<$>::add<$>
// stdout:
// stdout: TOTAL  TIMES  FUNCTION
// stdout: 200us      1  total()
// stdout:
// stderr: build_time:35:10: error: `span::ExecuteCompiler:` matches no probe in this Chrome JSON trace
// stderr:    35 |  require("span::ExecuteCompiler:");
// stderr:       |          ^~~~~~~~~~~~~~~~~~~~~~~~
// stderr:       = `dtq -l` lists a trace's probes
// status: 1
