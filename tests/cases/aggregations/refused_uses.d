// An aggregation has one function and one kind of key, and is no value.
// run: dtq -n 'BEGIN { @a = 1; }'
// run: dtq -n 'BEGIN { @a = cuont(); }'
// run: dtq -n 'BEGIN { x = count(); }'
// run: dtq -n 'BEGIN { @a = count(); x = @a; }'
// run: dtq -n 'BEGIN { @a = count(); @a = sum(1); }'
// run: dtq -n 'BEGIN { @a[1] = count(); @a["one"] = count(); }'
// run: dtq -n 'BEGIN { @a[1] = count(); clear(@a[1]); }'
// run: dtq -n 'BEGIN { @a[1] = count(); printa("%d %d", @a); }'
// run: dtq -n 'BEGIN { @a[1] = count(); printa("%@s", @a); }'
// run: dtq -n 'BEGIN { @a[1] = count(); @b = count(); printa(@a, @b); }'
// stderr: <command line>:1:14: error: an aggregation must be assigned an aggregating function, with `=`
// stderr:     1 | BEGIN { @a = 1; }
// stderr:       |              ^
// stderr:       = only count(), sum(x) and their kin feed an aggregation; a plain value goes in a variable, as in `name = ...`
// stderr: <command line>:1:14: error: an aggregation must be assigned an aggregating function, with `=`
// stderr:     1 | BEGIN { @a = cuont(); }
// stderr:       |              ^~~~~~~
// stderr:       = did you mean `count`?
// stderr: <command line>:1:13: error: count() can only be assigned to an aggregation
// stderr:     1 | BEGIN { x = count(); }
// stderr:       |             ^~~~~~~
// stderr:       = as in `@name[key] = count(...);`
// stderr: <command line>:1:27: error: `@a` is an aggregation, not a value
// stderr:     1 | BEGIN { @a = count(); x = @a; }
// stderr:       |                           ^~
// stderr:       = feed it with `@a = count();`, show it with `printa(@a);`, and read it with `aggval(@a)`
// stderr: <command line>:1:28: error: `@a` has another function elsewhere
// stderr:     1 | BEGIN { @a = count(); @a = sum(1); }
// stderr:       |                            ^~~~~~
// stderr:       = give this aggregation a name of its own
// stderr: <command line>:1:29: error: this key of `@a` is `int` elsewhere, but `string` here
// stderr:     1 | BEGIN { @a[1] = count(); @a["one"] = count(); }
// stderr:       |                             ^~~~~
// stderr: <command line>:1:32: error: this must be the name of an aggregation
// stderr:     1 | BEGIN { @a[1] = count(); clear(@a[1]); }
// stderr:       |                                ^~~~~
// stderr:       = such as `@` or `@calls`, without keys
// stderr: <command line>:1:33: error: the format converts more keys than the 1 of `@a`
// stderr:     1 | BEGIN { @a[1] = count(); printa("%d %d", @a); }
// stderr:       |                                 ^~~~~~~
// stderr:       = write `%@d` for the aggregation's value
// stderr: <command line>:1:33: error: %@s cannot show an aggregation's value
// stderr:     1 | BEGIN { @a[1] = count(); printa("%@s", @a); }
// stderr:       |                                 ^~~~~
// stderr:       = use %@d
// stderr: <command line>:1:51: error: `@b` cannot be printed beside `@a`, whose keys differ in number or type
// stderr:     1 | BEGIN { @a[1] = count(); @b = count(); printa(@a, @b); }
// stderr:       |                                                   ^~
// status: 1
