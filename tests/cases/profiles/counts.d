// profile-N fires for each sample, event:::sample for each record, and their weights agree.
// run: for file in cpu.pprof heap.pprof shop.cpuprofile shop.folded shop.speedscope.json cart.jfr; do
// run:   dtq -q -s counts.d -r ../../traces/$file
// run: done
int64_t firings, weight, records, samples, stored_weight;

profile-*
{
	firings++;
	weight += args->weight;
	unit = args->unit;
	name = probename;
}

event:::sample
{
	records++;
	samples += args->samples;
	stored_weight += args->weight;
}

END
{
	printf("%s: %d = %d samples in %d records, %d = %d %s", name, firings, samples, records, weight,
	    stored_weight, unit);
}
// stdout: profile-100: 5 = 5 samples in 3 records, 100000002 = 100000002 nanoseconds
// stdout: profile-samples: 2 = 2 samples in 2 records, 10000 = 10000 bytes
// stdout: profile-samples: 4 = 4 samples in 4 records, 800000 = 800000 nanoseconds
// stdout: profile-samples: 10 = 10 samples in 4 records, 10 = 10 samples
// stdout: profile-samples: 6 = 6 samples in 6 records, 3560000 = 3560000 nanoseconds
// stdout: profile-samples: 4 = 4 samples in 4 records, 4 = 4 samples
