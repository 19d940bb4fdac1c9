/*
 * The role in which a thread waited for a lock, as arg2 of rw-block and rw-spin tells it.
 *
 * Provides: RW_WRITER RW_READER
 */

inline int RW_WRITER = 0;
inline int RW_READER = 1;
