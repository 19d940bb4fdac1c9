// A typedef names any type, and can be used in declarations, casts and sizeof.
typedef unsigned char byte_t;
typedef byte_t quad_t[4], *cursor_t;
typedef struct node { struct node *next; quad_t bytes; } node_t;
node_t n;

BEGIN
{
	n.bytes[2] = 258;
	printf("%d %d %d\n", sizeof (quad_t), sizeof (cursor_t), sizeof (node_t));
	printf("%d %d %d\n", (byte_t)-1 + 0, *(cursor_t)&n.bytes[2], n.next == NULL);
	exit(0);
}
// stdout: 4 8 16
// stdout: 255 2 1
// stdout:
