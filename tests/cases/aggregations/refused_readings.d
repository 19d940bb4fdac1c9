// run: dtq -qn 'BEGIN { trace(aggval(@a)); }'
// run: dtq -qn 'BEGIN { trace(aggval(@a[1])); @a["x"] = count(); }'
// run: dtq -qn 'BEGIN { @a[1] = count(); trace(aggsum(@a[1])); }'
// run: dtq -qn 'BEGIN { @a[1] = count(); for (x, y : @a) trace(x); }'
// run: dtq -qn 'BEGIN { for (x : @a) trace(x); @a[1] = count(); }'
// run: dtq -qn 'BEGIN { for (x : @a) trace(x); }'
// run: dtq -qn 'BEGIN { @a = percentile(1, 101); }'
// run: dtq -qn 'BEGIN { @a = percentile(1, 50); @a = percentile(1, 90); }'
// run: dtq -qn 'BEGIN { @a = distinct(1); @a = distinct("1"); }'
// stderr: <command line>:1:22: error: `@a` is never assigned
// stderr:     1 | BEGIN { trace(aggval(@a)); }
// stderr:       |                      ^~
// stderr: <command line>:1:22: error: `@a` is assigned with keys of another number or type
// stderr:     1 | BEGIN { trace(aggval(@a[1])); @a["x"] = count(); }
// stderr:       |                      ^~~~~
// stderr: <command line>:1:39: error: this must be the name of an aggregation
// stderr:     1 | BEGIN { @a[1] = count(); trace(aggsum(@a[1])); }
// stderr:       |                                       ^~~~~
// stderr:       = such as `@` or `@calls`, without keys
// stderr: <command line>:1:31: error: `@a` has 1 key, but the loop has 2 variables
// stderr:     1 | BEGIN { @a[1] = count(); for (x, y : @a) trace(x); }
// stderr:       |                               ^~~~
// stderr: <command line>:1:18: error: `@a` must be assigned above the loop
// stderr:     1 | BEGIN { for (x : @a) trace(x); @a[1] = count(); }
// stderr:       |                  ^~
// stderr:       = the types of its keys come from there
// stderr: <command line>:1:18: error: `@a` is never assigned
// stderr:     1 | BEGIN { for (x : @a) trace(x); }
// stderr:       |                  ^~
// stderr: <command line>:1:14: error: the rank must be 0 to 100; the 99.9th is percentile(x, 99.9)
// stderr:     1 | BEGIN { @a = percentile(1, 101); }
// stderr:       |              ^~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:38: error: `@a` has other parameters elsewhere
// stderr:     1 | BEGIN { @a = percentile(1, 50); @a = percentile(1, 90); }
// stderr:       |                                      ^~~~~~~~~~~~~~~~~
// stderr:       = give this aggregation a name of its own
// stderr: <command line>:1:32: error: `@a` has other parameters elsewhere
// stderr:     1 | BEGIN { @a = distinct(1); @a = distinct("1"); }
// stderr:       |                                ^~~~~~~~~~~~~
// stderr:       = give this aggregation a name of its own
// status: 1
