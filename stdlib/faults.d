/*
 * What went wrong, as ERROR's arg4 tells it.
 *
 * Provides: DTRACEFLT_*
 */

inline int DTRACEFLT_UNKNOWN = 0;
inline int DTRACEFLT_BADADDR = 1;
inline int DTRACEFLT_BADALIGN = 2;
inline int DTRACEFLT_ILLOP = 3;
inline int DTRACEFLT_DIVZERO = 4;
inline int DTRACEFLT_NOSCRATCH = 5;
inline int DTRACEFLT_KPRIV = 6;
inline int DTRACEFLT_UPRIV = 7;
inline int DTRACEFLT_TUPOFLOW = 8;
inline int DTRACEFLT_BADSTACK = 9;
inline int DTRACEFLT_BADSIZE = 10;
inline int DTRACEFLT_BADINDEX = 11;
inline int DTRACEFLT_LIBRARY = 1000;

/* The event lacks a field that the clause reads. */
inline int DTRACEFLT_NOFIELD = 100;

/* A signed result does not fit in 64 bits. */
inline int DTRACEFLT_OVERFLOW = 101;

/* An integer type does not hold a double's whole part. */
inline int DTRACEFLT_BADCAST = 102;
