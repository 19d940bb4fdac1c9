// A group that takes no part is NULL, and one that matches nothing is empty.
BEGIN
{
	printf("%s, %s\n", capture("12ms 7ms", "(\d+)ms", 0), capture("12ms 7ms", "(\d+)ms", 1));
	printf("%d %d\n", capture("b", "x", 0) == NULL, capture("b", "(a)?b", 1) == NULL);
	printf("%d %d\n", capture("b", "(a?)b", 1) == "", capture("", "(a?)", 1) == "");
	printf("%s\n", replace("/users/42/orders/7", "\d+", "N"));
	printf("%s %s %s\n", replace("abc", "x", "y"), replace("abc", "", "-"), replace("aaa", "^a", ""));
	printf("%s\n", replace("5 euros", "\d euros", "$1"));
	exit(0);
}
// stdout: 12ms, 12
// stdout: 1 1
// stdout: 1 1
// stdout: /users/N/orders/N
// stdout: abc -a-b-c- aa
// stdout: $1
// stdout:
