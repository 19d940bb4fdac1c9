// A file that has nothing of the format that is named is refused.
// run: for format in cpuprofile speedscope folded perfetto; do echo '{"a": [1]}' | dtq -q -s wrong_format.d --read-as $format -r -; done
// Folded stacks that have no callers are read if their format is named.
// run: printf 'main 3\nidle 2\n' | dtq -q -s wrong_format.d --read-as folded -r -
profile-* { @[ufunc(arg1)] = count(); }
// stdout:
// stdout:   idle                                                              2
// stdout:   main                                                              3
// stderr: dtq: error: cannot read standard input: byte 10: a profile without `nodes`, and no sample comes before that
// stderr: dtq: error: cannot read standard input: byte 11: an object without `profiles`, and its frames and a whole profile do not come before that
// stderr: dtq: error: cannot read standard input: no line of it is a stack and a count
// stderr: dtq: error: cannot read standard input: no packet of a Perfetto trace is whole in it
