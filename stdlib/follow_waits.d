/*
 * Follows what each thread would be waiting for if it slept now, for pr_stype.
 *
 * Serves: __user_waits
 * Requires: syscall::futex:entry syscall::futex:return
 */

syscall::futex:entry, syscall::futex_time64:entry
{
	__user_waits[tid] = SOBJ_USER;
	this->__command = arg1 & ~(FUTEX_PRIVATE_FLAG | FUTEX_CLOCK_REALTIME);
	if (this->__command == FUTEX_LOCK_PI || this->__command == FUTEX_LOCK_PI2 ||
	    this->__command == FUTEX_WAIT_REQUEUE_PI) {
		__user_waits[tid] = SOBJ_USER_PI;
	}
}

syscall::futex_wait:entry, syscall::futex_waitv:entry
{
	__user_waits[tid] = SOBJ_USER;
}

syscall::futex:return, syscall::futex_time64:return, syscall::futex_wait:return,
syscall::futex_waitv:return, proc:::lwp-exit
{
	__user_waits[tid] = 0;
}

/*
 * The flags are 1 for spinning, 2 and 4 for a reader and a writer, 8 for an rt_mutex and 32 for a
 * mutex. A thread may spin on one lock while it waits for another.
 */

self uint64_t __lock;

event:lock::contention_begin
/!(args->flags & 1)/
{
	self->__lock = args->lock_addr;
	__kernel_waits[tid] = args->flags & 6 ? SOBJ_RWLOCK : args->flags & 40 ? SOBJ_MUTEX : SOBJ_SEMA;
}

event:lock::contention_end
/args->lock_addr == self->__lock/
{
	__kernel_waits[tid] = 0;
}
