/*
 * Built-in variables of the DTrace of Solaris, macOS and FreeBSD.
 *
 * Provides: zonename jailname execargs machtimestamp
 */

#pragma D depends_on library current.d

/* No translator gives these, so they are "<unknown>", with a warning. */
struct container {
	string zonename;
	string jailname;
};

translator struct container < struct current_thread *thread > {
};

inline string zonename = xlate <struct container> ((struct current_thread *)NULL).zonename;
inline string jailname = xlate <struct container> ((struct current_thread *)NULL).jailname;

inline string execargs = curpsinfo->pr_psargs;
inline uint64_t machtimestamp = timestamp;
