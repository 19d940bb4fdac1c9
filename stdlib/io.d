/*
 * The types and flags of the io provider's arguments.
 *
 * Provides: bufinfo_t devinfo_t b_iodone B_* io_operation
 */

#pragma D depends_on library types.d

typedef struct bufinfo {
	int b_flags;
	size_t b_bcount;
	caddr_t b_addr;
	uint64_t b_lblkno;
	uint64_t b_blkno;
	size_t b_resid;
	size_t b_bufsize;
	caddr_t b_iodone;
	int b_error;
	dev_t b_edev;
} bufinfo_t;

typedef struct devinfo {
	int dev_major;
	int dev_minor;
	int dev_instance;
	string dev_name;
	string dev_statname;
	string dev_pathname;
} devinfo_t;

inline int B_BUSY = 0x1;
inline int B_DONE = 0x2;
inline int B_ERROR = 0x4;
inline int B_READ = 0x40;
inline int B_WRITE = 0x100;
inline int B_ASYNC = 0x400;

/* Linux's tracepoints do not tell these apart, so no I/O has either. */
inline int B_PAGEIO = 0x10;
inline int B_PHYS = 0x20;

/* Linux's own. A flush and a discard are also B_WRITE. */
inline int B_FLUSH = 0x1000000;
inline int B_DISCARD = 0x2000000;
inline int B_META = 0x4000000;

inline string io_operation[int flags, size_t size] =
    flags & B_DISCARD ? "discard" : flags & B_READ ? "read" :
    flags & B_FLUSH && size == 0 ? "flush" : "write";
