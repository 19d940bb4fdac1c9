/*
 * Internet addresses, for inet_ntoa6() and inet_ntop().
 *
 * Provides: in6_addr in6_addr_t in_addr
 */

struct in_addr {
	in_addr_t s_addr;
};

struct in6_addr {
	union {
		uint8_t u6_addr8[16];
		uint16_t u6_addr16[8];
		uint32_t u6_addr32[4];
	} in6_u;
};

typedef struct in6_addr in6_addr_t;
