// xlate computes a member from the translator's input, or the whole struct.
struct span { int seconds; int millis; string label; };

translator struct span < long ms > {
	seconds = ms / 1000;
	millis = ms % 1000;
	label = ms >= 1000 ? "slow" : "fast";
};

BEGIN
{
	printf("%d ", xlate <struct span> (2500L).seconds);
	printf("%s\n", xlate <struct span *> (20L)->label);
	whole = xlate <struct span> (3004L);
	printf("%d %d %s\n", whole.seconds, whole.millis, whole.label);
	exit(0);
}
// stdout: 2 fast
// stdout: 3 4 slow
// stdout:
