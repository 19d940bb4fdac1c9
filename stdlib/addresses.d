/*
 * The addresses of hosts and of sockets, as Linux lays them out, for copyin() and inet_ntop().
 *
 * Provides: in6_addr in6_addr_t in_addr sockaddr* msghdr mmsghdr
 */

#pragma D depends_on library types.d

struct in_addr {
	in_addr_t s_addr;
};

struct in6_addr {
	union {
		union {
			uint8_t u6_addr8[16];
			uint16_t u6_addr16[8];
			uint32_t u6_addr32[4];
		} in6_u;
		uint8_t s6_addr[16];
	};
};

typedef struct in6_addr in6_addr_t;

struct sockaddr {
	sa_family_t sa_family;
	char sa_data[14];
};

struct sockaddr_in {
	sa_family_t sin_family;
	in_port_t sin_port;
	struct in_addr sin_addr;
	uint8_t sin_zero[8];
};

struct sockaddr_in6 {
	sa_family_t sin6_family;
	in_port_t sin6_port;
	uint32_t sin6_flowinfo;
	struct in6_addr sin6_addr;
	uint32_t sin6_scope_id;
};

struct sockaddr_un {
	sa_family_t sun_family;
	char sun_path[108];
};

struct sockaddr_storage {
	sa_family_t ss_family;
	uint64_t __ss_data[15];
};

struct msghdr {
	void *msg_name;
	socklen_t msg_namelen;
	struct iovec *msg_iov;
	size_t msg_iovlen;
	void *msg_control;
	size_t msg_controllen;
	int msg_flags;
};

struct mmsghdr {
	struct msghdr msg_hdr;
	unsigned int msg_len;
};
