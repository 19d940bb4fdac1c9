/*
 * Processes, threads and CPUs: those in which a probe fires, and those of its arguments.
 *
 * A member costs nothing unless the script reads it. One that the trace does not hold is refused
 * like the variable behind it, and one that no translator gives is 0, with a warning.
 *
 * Provides: curpsinfo curlwpsinfo curcpu pset psinfo_t lwpsinfo_t cpuinfo_t processor_info_t
 * Provides: pr_* cpu_pset cpu_info SOBJ_* SSLEEP SRUN SZOMB SSTOP SIDL SONPROC SWAIT
 * Provides: PR_MODEL_* PR_STOPPED PR_ISTOP PR_DSTOP PR_STEP PR_ASLEEP PR_DETACH PR_DAEMON PR_ISSYS
 * Provides: PR_IDLE PRNODEV cpu_lgrp cpu_chip
 */

#pragma D depends_on library types.d

typedef struct psinfo {
	int pr_nlwp;
	pid_t pr_pid;
	pid_t pr_ppid;
	pid_t pr_pgid;
	pid_t pr_sid;
	uid_t pr_uid;
	uid_t pr_euid;
	gid_t pr_gid;
	gid_t pr_egid;
	uintptr_t pr_addr;
	dev_t pr_ttydev;
	timestruc_t pr_start;
	char pr_fname[16];
	string pr_psargs;
	int pr_argc;
	uintptr_t pr_argv;
	uintptr_t pr_envp;
	char pr_dmodel;
	taskid_t pr_taskid;
	projid_t pr_projid;
	poolid_t pr_poolid;
	zoneid_t pr_zoneid;
	id_t pr_contract;
	int pr_flag;
	size_t pr_size;
	size_t pr_rssize;
	ushort_t pr_pctcpu;
	ushort_t pr_pctmem;
	timestruc_t pr_time;
	timestruc_t pr_ctime;
	int pr_wstat;
	int pr_nzomb;
	struct timeval pr_start_tv;
	id_t pr_jailid;
	uint_t pr_arglen;
} psinfo_t;

typedef struct lwpsinfo {
	int pr_flag;
	id_t pr_lwpid;
	uintptr_t pr_addr;
	uintptr_t pr_wchan;
	char pr_stype;
	char pr_state;
	char pr_sname;
	char pr_nice;
	short pr_syscall;
	int pr_pri;
	char pr_clname[8];
	char pr_name[16];
	processorid_t pr_onpro;
	processorid_t pr_bindpro;
	psetid_t pr_bindpset;
	lgrp_id_t pr_lgrp;
	char pr_oldpri;
	char pr_cpu;
	ushort_t pr_pctcpu;
	timestruc_t pr_start;
	timestruc_t pr_time;
	int pr_thstate;
} lwpsinfo_t;

typedef struct processor_info {
	int pi_state;
	char pi_processor_type[16];
	char pi_fputypes[32];
	int pi_clock;
} processor_info_t;

typedef struct cpuinfo {
	processorid_t cpu_id;
	psetid_t cpu_pset;
	chipid_t cpu_chip;
	lgrp_id_t cpu_lgrp;
	processor_info_t cpu_info;
} cpuinfo_t;

enum { SSLEEP = 1, SRUN, SZOMB, SSTOP, SIDL, SONPROC, SWAIT };

enum {
	SOBJ_NONE, SOBJ_MUTEX, SOBJ_RWLOCK, SOBJ_CV, SOBJ_SEMA, SOBJ_USER, SOBJ_USER_PI, SOBJ_SHUTTLE
};

/* For pr_dmodel, pr_ttydev and an lwpsinfo_t's pr_flag, which have no values here. */
enum { PR_MODEL_ILP32 = 1, PR_MODEL_LP64, PRNODEV = -1 };
enum {
	PR_STOPPED = 0x1, PR_ISTOP = 0x2, PR_DSTOP = 0x4, PR_STEP = 0x8, PR_ASLEEP = 0x10,
	PR_DETACH = 0x100, PR_DAEMON = 0x200, PR_ISSYS = 0x1000, PR_IDLE = 0x10000000
};

/* By tid. The libraries whose names begin with follow_ keep these, if the script reads them. */
char __states[id_t];
char __user_waits[id_t];
char __kernel_waits[id_t];
int __priorities[id_t];
int __last_cpus[id_t];
string __thread_names[id_t];

/* By pid, and by CPU. */
int64_t __users[pid_t];
int64_t __groups[pid_t];
int __nodes[processorid_t];
int __packages[processorid_t];

/* So that a number which is not known, and is therefore kept as 0, comes out as -1. */
inline int __bias = 1;

/* Made up, as curthread is, and equal to that for a thread. */
inline uintptr_t __thread_address[id_t thread] = 0xd600000000000000 | (uintptr_t)thread << 24;
inline uintptr_t __process_address[pid_t process] = __thread_address[process] | 4;

inline char __state[id_t thread] = __states[thread] != 0 ? __states[thread] : SONPROC;

inline char __state_name[id_t thread] =
    __states[thread] == SSLEEP ? 'S' : __states[thread] == SRUN ? 'R' : 'O';

inline char __sleep_type[id_t thread] =
    __states[thread] != SSLEEP ? SOBJ_NONE :
    __kernel_waits[thread] != 0 ? __kernel_waits[thread] :
    __user_waits[thread] != 0 ? __user_waits[thread] : SOBJ_CV;

inline int __priority[id_t thread] = __priorities[thread] - __bias;

inline string __class[int priority] = priority < 0 ? "?" : priority < 100 ? "RT" : "TS";

/* Only the current thread can be translated, so the input merely selects the translator. */
struct current_thread;

translator psinfo_t < struct current_thread *thread > {
	pr_pid = pid;
	pr_ppid = ppid;
	pr_uid = uid;
	pr_gid = gid;
	pr_addr = __process_address[pid];
	pr_fname = execname;
	pr_psargs = __command_line(pid, execname);
	pr_argc = __argument_count(pid);
};

translator lwpsinfo_t < struct current_thread *thread > {
	pr_lwpid = tid;
	pr_addr = (uintptr_t)curthread;
	pr_stype = __sleep_type[tid];
	pr_state = __state[tid];
	pr_sname = __state_name[tid];
	pr_pri = __priority[tid];
	pr_clname = __class[__priority[tid]];
	pr_name = execname;
	pr_onpro = cpu;
	pr_lgrp = lgrp;
};

translator cpuinfo_t < struct current_thread *thread > {
	cpu_id = cpu;
	cpu_chip = chip;
	cpu_lgrp = lgrp;
};

inline psinfo_t *curpsinfo = xlate <psinfo_t *> ((struct current_thread *)NULL);
inline lwpsinfo_t *curlwpsinfo = xlate <lwpsinfo_t *> ((struct current_thread *)NULL);
inline cpuinfo_t *curcpu = xlate <cpuinfo_t *> ((struct current_thread *)NULL);
inline psetid_t pset = curcpu->cpu_pset;

/* Members of a probe's args[N] that it does not carry, but that follow from those it does. */
struct probe_argument;

translator psinfo_t < struct probe_argument *process > {
	pr_uid = process->pr_pid == pid ? uid : __users[process->pr_pid] - __bias;
	pr_gid = process->pr_pid == pid ? gid : __groups[process->pr_pid] - __bias;
	pr_addr = __process_address[process->pr_pid];
	pr_psargs = __command_line(process->pr_pid, process->pr_fname);
	pr_argc = __argument_count(process->pr_pid);
};

translator lwpsinfo_t < struct probe_argument *thread > {
	pr_stype = __sleep_type[thread->pr_lwpid];
	pr_state = __state[thread->pr_lwpid];
	pr_sname = __state_name[thread->pr_lwpid];
	pr_clname = __class[thread->pr_pri];
	pr_addr = __thread_address[thread->pr_lwpid];
	pr_name = __thread_names[thread->pr_lwpid] != NULL ? __thread_names[thread->pr_lwpid] :
	    "<unknown>";
	pr_onpro = __last_cpus[thread->pr_lwpid] - __bias;
	pr_lgrp = __nodes[__last_cpus[thread->pr_lwpid] - __bias] - __bias;
};

translator cpuinfo_t < struct probe_argument *processor > {
	cpu_chip = __packages[processor->cpu_id] - __bias;
	cpu_lgrp = __nodes[processor->cpu_id] - __bias;
};
