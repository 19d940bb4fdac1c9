/*
 * What proc:::signal-handle tells of a signal, as args[1].
 *
 * Provides: siginfo_t si_*
 */

typedef struct siginfo {
	int si_signo;
	int si_errno;
	int si_code;
	pid_t si_pid;
	uid_t si_uid;
	int si_status;
	void *si_addr;
} siginfo_t;
