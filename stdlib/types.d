/*
 * Names of types that scripts from Solaris, macOS and FreeBSD take for granted.
 *
 * Provides: caddr_t daddr_t diskaddr_t offset_t u_offset_t off64_t ino64_t blkcnt_t blksize_t
 * Provides: nlink_t key_t major_t minor_t pri_t lwpid_t taskid_t projid_t poolid_t zoneid_t
 * Provides: psetid_t chipid_t lgrp_id_t clockid_t useconds_t suseconds_t sa_family_t
 * Provides: intmax_t uintmax_t u_int8_t u_int16_t u_int32_t u_int64_t caddr32_t size32_t
 * Provides: user_addr_t user_size_t user_ssize_t user_long_t user_ulong_t vm_offset_t vm_size_t
 * Provides: kern_return_t timespec timespec_t timestruc_t timeval iovec iovec_t B_TRUE B_FALSE
 */

typedef char *caddr_t;
typedef int key_t, taskid_t, projid_t, poolid_t, zoneid_t, psetid_t, chipid_t, lgrp_id_t;
typedef int clockid_t, kern_return_t;
typedef short pri_t;
typedef uint8_t u_int8_t;
typedef uint16_t u_int16_t, sa_family_t;
typedef uint32_t u_int32_t, major_t, minor_t, lwpid_t, useconds_t, caddr32_t, size32_t;
typedef int64_t daddr_t, offset_t, off64_t, blkcnt_t, blksize_t, suseconds_t, intmax_t;
typedef int64_t user_ssize_t, user_long_t;
typedef uint64_t u_int64_t, diskaddr_t, u_offset_t, ino64_t, nlink_t, uintmax_t;
typedef uint64_t user_addr_t, user_size_t, user_ulong_t, vm_offset_t, vm_size_t;

enum { B_FALSE, B_TRUE };

typedef struct timespec {
	time_t tv_sec;
	long tv_nsec;
} timespec_t, timestruc_t;

struct timeval {
	time_t tv_sec;
	suseconds_t tv_usec;
};

typedef struct iovec {
	void *iov_base;
	size_t iov_len;
} iovec_t;
