// Numbers this large are bytes or times. count() would be wrong or endless, so it is refused.
// run: ask() { printf 'main;f 9000000000000\nmain;g 1000000000000\n' | dtq -qr - "$@"; }
// run: ask -n 'profile-* { @ = count(); }'
// run: ask -n 'event:::sample { @ = sum(args->samples); }'
// run: ask -s too_many_samples.d
profile-*
{
	@[ufunc(arg1)] = sum(args->weight);
}
// stdout:
// stdout:    10000000000000
// stdout:
// stdout:   g                                                     1000000000000
// stdout:   f                                                     9000000000000
// stderr: dtq: error: standard input stands for over 100 million samples, too many for profile-N to fire on each; add them up with `event:::sample { @[ustack()] = sum(args->samples); }`
// stderr: dtq: standard input: it stands for over 100 million samples, so profile-N fires once for each record, and args->weight is the whole record's
