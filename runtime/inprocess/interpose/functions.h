// The functions that the preloaded libraries wrap. Both the libraries and dtq include this, so it
// is C and C++.
#pragma once

// With the set of probes that each can fire.
#define DTQ_LOCK_FUNCTIONS(X)                 \
  X(pthread_mutex_lock, mutex_waits)          \
  X(pthread_mutex_timedlock, mutex_waits)     \
  X(pthread_mutex_clocklock, mutex_waits)     \
  X(pthread_mutex_trylock, mutex_tries)       \
  X(pthread_mutex_unlock, mutex_releases)     \
  X(mtx_lock, mutex_waits)                    \
  X(mtx_timedlock, mutex_waits)               \
  X(mtx_trylock, mutex_tries)                 \
  X(mtx_unlock, mutex_releases)               \
  X(pthread_spin_lock, spinlock_waits)        \
  X(pthread_spin_trylock, mutex_tries)        \
  X(pthread_spin_unlock, mutex_releases)      \
  X(pthread_rwlock_rdlock, rwlock_waits)      \
  X(pthread_rwlock_timedrdlock, rwlock_waits) \
  X(pthread_rwlock_clockrdlock, rwlock_waits) \
  X(pthread_rwlock_tryrdlock, rwlock_tries)   \
  X(pthread_rwlock_wrlock, rwlock_waits)      \
  X(pthread_rwlock_timedwrlock, rwlock_waits) \
  X(pthread_rwlock_clockwrlock, rwlock_waits) \
  X(pthread_rwlock_trywrlock, rwlock_tries)   \
  X(pthread_rwlock_unlock, rwlock_releases)   \
  X(pthread_cond_wait, cond_waits)            \
  X(pthread_cond_timedwait, cond_waits)       \
  X(pthread_cond_clockwait, cond_waits)       \
  X(pthread_cond_signal, cond_signals)        \
  X(pthread_cond_broadcast, cond_broadcasts)  \
  X(cnd_wait, cond_waits)                     \
  X(cnd_timedwait, cond_waits)                \
  X(cnd_signal, cond_signals)                 \
  X(cnd_broadcast, cond_broadcasts)

// With the names of their parameters. One called `path` is a string.
#define DTQ_MEMORY_FUNCTIONS(X)             \
  X(malloc, "size")                         \
  X(calloc, "count size")                   \
  X(realloc, "address size")                \
  X(free, "address")                        \
  X(aligned_alloc, "alignment size")        \
  X(memalign, "alignment size")             \
  X(posix_memalign, "place alignment size") \
  X(valloc, "size")                         \
  X(pvalloc, "size")

#define DTQ_FILE_FUNCTIONS(X)           \
  X(open, "path flags mode")            \
  X(openat, "fd path flags mode")       \
  X(creat, "path mode")                 \
  X(close, "fd")                        \
  X(read, "fd buffer size")             \
  X(write, "fd buffer size")            \
  X(pread, "fd buffer size offset")     \
  X(pwrite, "fd buffer size offset")    \
  X(readv, "fd vector count")           \
  X(writev, "fd vector count")          \
  X(recv, "fd buffer size flags")       \
  X(send, "fd buffer size flags")       \
  X(lseek, "fd offset whence")          \
  X(fsync, "fd")                        \
  X(fdatasync, "fd")                    \
  X(fopen, "path mode")                 \
  X(fclose, "stream")                   \
  X(fread, "buffer size count stream")  \
  X(fwrite, "buffer size count stream") \
  X(fgets, "buffer size stream")        \
  X(fputs, "buffer stream")             \
  X(fflush, "stream")

// All have the same four words: the rank, the peer, the tag and the bytes.
#define DTQ_MPI_FUNCTIONS(X) \
  X(MPI_Init)                \
  X(MPI_Init_thread)         \
  X(MPI_Finalize)            \
  X(MPI_Send)                \
  X(MPI_Bsend)               \
  X(MPI_Rsend)               \
  X(MPI_Ssend)               \
  X(MPI_Isend)               \
  X(MPI_Ibsend)              \
  X(MPI_Irsend)              \
  X(MPI_Issend)              \
  X(MPI_Recv)                \
  X(MPI_Irecv)               \
  X(MPI_Sendrecv)            \
  X(MPI_Sendrecv_replace)    \
  X(MPI_Probe)               \
  X(MPI_Iprobe)              \
  X(MPI_Start)               \
  X(MPI_Startall)            \
  X(MPI_Wait)                \
  X(MPI_Waitall)             \
  X(MPI_Waitany)             \
  X(MPI_Waitsome)            \
  X(MPI_Test)                \
  X(MPI_Testall)             \
  X(MPI_Testany)             \
  X(MPI_Testsome)            \
  X(MPI_Barrier)             \
  X(MPI_Ibarrier)            \
  X(MPI_Bcast)               \
  X(MPI_Ibcast)              \
  X(MPI_Reduce)              \
  X(MPI_Ireduce)             \
  X(MPI_Allreduce)           \
  X(MPI_Iallreduce)          \
  X(MPI_Scan)                \
  X(MPI_Exscan)              \
  X(MPI_Reduce_scatter)      \
  X(MPI_Gather)              \
  X(MPI_Gatherv)             \
  X(MPI_Scatter)             \
  X(MPI_Scatterv)            \
  X(MPI_Allgather)           \
  X(MPI_Allgatherv)          \
  X(MPI_Alltoall)            \
  X(MPI_Alltoallv)           \
  X(MPI_Comm_dup)            \
  X(MPI_Comm_split)          \
  X(MPI_Comm_free)
