// The system's headers can be included, their inline functions and GNU spellings too.
// args: -q -C
#include <netinet/in.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <linux/fs.h>

struct padded { char a : 3; int : 0; char b; };

BEGIN
{
	printf("%d %d %x %d\n", sizeof (struct sockaddr_in), IPPROTO_UDP, EPOLLET, offsetof(struct padded, b));
	exit(0);
}
// stdout: 16 17 80000000 4
// stdout:
