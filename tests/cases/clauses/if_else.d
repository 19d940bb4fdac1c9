// if and else nest, chain, and test their condition once.
BEGIN
{
	x = 1;
	if (x == 1) {
		x = 2;
		printf("then\n");
	} else {
		printf("else\n");
	}
	if (x == 1) {
		printf("one\n");
	} else if (x == 2) {
		if (x > 5) {
			printf("large\n");
		}
		printf("two\n");
	} else {
		printf("many\n");
	}
	exit(0);
}
// stdout: then
// stdout: two
// stdout:
