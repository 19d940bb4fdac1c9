// A byte that is not UTF-8 is one character, and comes out as it went in.
BEGIN
{
	this->name = "/é/caf\351.txt";
	printf("%d %d\n", matches(this->name, "^/./....\.txt$"), glob(this->name, "/?/caf?.*"));
	printf("%d %d\n", matches(this->name, "f\xe9"), matches(this->name, "f\x{e9}"));
	printf("%d %d\n", matches("é", "\xc3\xa9"), matches("é", "\xc3"));
	printf("%s\n", printable(capture(this->name, "[^/]+$", 0)));
	printf("%s\n", printable(replace(this->name, "(\w+.)\.txt", "\1\xff")));
	printf("%s\n", printable(replace("\355\262\200\200", "", "-")));
	exit(0);
}
// stdout: 1 1
// stdout: 1 0
// stdout: 1 0
// stdout: caf\xe9.txt
// stdout: /é/caf\xe9\xff
// stdout: -\xed-\xb2-\x80-\x80-
// stdout:
