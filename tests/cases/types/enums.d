// Enumerators are constants of type int that count on from the one before.
enum colour { RED, GREEN = 5, BLUE, BLACK = -2, GREY, WHITE = BLUE * 2 };
typedef enum { OFF, ON } state_t;
enum colour c;

BEGIN
{
	c = BLUE;
	printf("%d %d %d %d %d %d\n", RED, GREEN, BLUE, BLACK, GREY, WHITE);
	printf("%d %d %d\n", c == BLUE, sizeof (enum colour), (state_t)1 == ON);
	exit(0);
}
// stdout: 0 5 6 -2 -1 12
// stdout: 1 4 1
// stdout:
