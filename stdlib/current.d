/*
 * The process, the thread and the CPU in which a probe fires. A member costs nothing unless the
 * script reads it, and one that the trace does not hold is refused like the variable behind it.
 *
 * Provides: curpsinfo curlwpsinfo curcpu psinfo_t lwpsinfo_t cpuinfo_t
 */

typedef struct psinfo {
	pid_t pr_pid;
	pid_t pr_ppid;
	uid_t pr_uid;
	gid_t pr_gid;
	char pr_fname[16];
} psinfo_t;

typedef struct lwpsinfo {
	id_t pr_lwpid;
	processorid_t pr_onpro;
	char pr_name[16];
} lwpsinfo_t;

typedef struct cpuinfo {
	processorid_t cpu_id;
} cpuinfo_t;

/* Only the current thread can be translated, so the input merely selects the translator. */
struct current_thread;

translator psinfo_t < struct current_thread *thread > {
	pr_pid = pid;
	pr_ppid = ppid;
	pr_uid = uid;
	pr_gid = gid;
	pr_fname = execname;
};

translator lwpsinfo_t < struct current_thread *thread > {
	pr_lwpid = tid;
	pr_onpro = cpu;
	pr_name = execname;
};

translator cpuinfo_t < struct current_thread *thread > {
	cpu_id = cpu;
};

inline psinfo_t *curpsinfo = xlate <psinfo_t *> ((struct current_thread *)NULL);
inline lwpsinfo_t *curlwpsinfo = xlate <lwpsinfo_t *> ((struct current_thread *)NULL);
inline cpuinfo_t *curcpu = xlate <cpuinfo_t *> ((struct current_thread *)NULL);
