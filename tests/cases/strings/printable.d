// Text that is UTF-8 stays as it is.
BEGIN { printf("%s\n", printable("a\nb\t\033[0m é \377")); exit(0); }
// stdout: a\nb\t\x1b[0m é \xff
// stdout:
