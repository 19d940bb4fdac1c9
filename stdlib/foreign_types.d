/*
 * The rarer types of Solaris, macOS and FreeBSD. types.d has those that other libraries need.
 *
 * Provides: pgcnt_t spgcnt_t pfn_t rlim_t rlim64_t ctid_t fsblkcnt_t fsfilcnt_t blkcnt64_t greg_t
 * Provides: dev32_t uid32_t gid32_t pid32_t id32_t time32_t daddr32_t off32_t ssize32_t model_t
 * Provides: wchar_t pthread_t nfds_t quad_t u_quad_t register_t segsz_t sbintime_t vm_paddr_t
 * Provides: natural_t integer_t errno_t mach_port_t mach_port_name_t mach_vm_* vm_address_t
 * Provides: vm_prot_t cpu_type_t cpu_subtype_t user_time_t user_off_t user32_* user64_* uuid_t
 * Provides: UInt8 UInt16 UInt32 UInt64 SInt8 SInt16 SInt32 SInt64 NSInteger NSUInteger OSStatus
 * Provides: pollfd pollfd_t rlimit
 * Provides: proc_t kthread_t klwp_t uthread_t vnode_t cred_t zone_t kmutex_t krwlock_t kcondvar_t
 */

typedef int8_t SInt8;
typedef uint8_t UInt8, uuid_t[16];
typedef int16_t SInt16;
typedef uint16_t UInt16;
typedef int32_t SInt32, ctid_t, pid32_t, id32_t, time32_t, daddr32_t, off32_t, ssize32_t, wchar_t;
typedef int32_t integer_t, errno_t, vm_prot_t, cpu_type_t, cpu_subtype_t, OSStatus;
typedef int32_t user32_ssize_t, user32_long_t, user32_time_t;
typedef uint32_t UInt32, dev32_t, uid32_t, gid32_t, model_t, natural_t, mach_port_t;
typedef uint32_t mach_port_name_t, user32_addr_t, user32_size_t, user32_ulong_t;
typedef int64_t SInt64, spgcnt_t, blkcnt64_t, greg_t, quad_t, register_t, segsz_t, sbintime_t;
typedef int64_t NSInteger, user_time_t, user_off_t, user64_ssize_t, user64_long_t, user64_time_t;
typedef uint64_t UInt64, pgcnt_t, pfn_t, rlim_t, rlim64_t, fsblkcnt_t, fsfilcnt_t, pthread_t;
typedef uint64_t nfds_t, u_quad_t, vm_paddr_t, vm_address_t, NSUInteger, mach_vm_address_t;
typedef uint64_t mach_vm_offset_t, mach_vm_size_t, user64_addr_t, user64_size_t, user64_ulong_t;

typedef struct pollfd {
	int fd;
	short events;
	short revents;
} pollfd_t;

struct rlimit {
	rlim_t rlim_cur;
	rlim_t rlim_max;
};

/* The kernel's own. A pointer to one can be kept, compared and used as a key, but not followed. */
typedef struct proc proc_t;
typedef struct _kthread kthread_t;
typedef struct _klwp klwp_t;
typedef struct uthread *uthread_t;
typedef struct vnode vnode_t;
typedef struct cred cred_t;
typedef struct zone zone_t;
typedef struct mutex kmutex_t;
typedef struct _krwlock krwlock_t;
typedef struct _kcondvar kcondvar_t;
