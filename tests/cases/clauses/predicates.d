// Clauses run in the script's order, and a predicate sees what earlier ones stored.
BEGIN { n = 6; }
BEGIN /n / 2 == 3/ { printf("a slash can divide\n"); n = 0; }
BEGIN /n/ { printf("skipped\n"); }
BEGIN /!n/ { printf("no semicolon is needed last\n") }
BEGIN { ; exit(0) }
// stdout: a slash can divide
// stdout: no semicolon is needed last
// stdout:
