// Empty pieces are left out.
BEGIN {
	for (this->piece : split("a:b c::d", ": ")) {
		printf("<%s>", this->piece);
	}
	for (this->piece : split("", ":")) {
		printf("never");
	}
	exit(0);
}
// stdout: <a><b><c><d>
