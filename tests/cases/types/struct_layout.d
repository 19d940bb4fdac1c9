// Members are aligned and padded as in C.
struct mixed { char c; int i; char d; long l; short s; };
struct outer { char c; struct mixed inner; char name[3]; };
union either { char bytes[9]; int i; };

BEGIN
{
	printf("%d %d %d %d\n", offsetof(struct mixed, i), offsetof(struct mixed, d),
	    offsetof(struct mixed, l), offsetof(struct mixed, s));
	printf("%d %d\n", offsetof(struct outer, inner), offsetof(struct outer, name));
	printf("%d %d %d\n", sizeof (struct mixed), sizeof (struct outer), sizeof (union either));
	exit(0);
}
// stdout: 4 8 16 24
// stdout: 8 40
// stdout: 32 48 12
// stdout:
