/*
 * Reads the first arguments of each execve, for pr_psargs.
 *
 * Serves: __command_line __argument_count
 */

inline uintptr_t __element[uintptr_t v, int i] = *(uintptr_t *)copyin(v + 8 * i, 8);

/* Adds an argument, unless the vector has ended. */
inline int __take[uintptr_t v, int i] =
    __element[v, i] != 0 && __add_argument(__copy_name(__element[v, i]));

/* Adds as many as there is room for, and says whether that was all of them. */
inline int __take_all[uintptr_t v] = !(
    __take[v, 0] && __take[v, 1] && __take[v, 2] && __take[v, 3] &&
    __take[v, 4] && __take[v, 5] && __take[v, 6] && __take[v, 7] &&
    __take[v, 8] && __take[v, 9] && __take[v, 10] && __take[v, 11] &&
    __take[v, 12] && __take[v, 13] && __take[v, 14] && __take[v, 15] && __element[v, 16] != 0);

snapshot:::process
{
	__set_arguments(args->arguments, args->argc);
}

syscall::execve:entry, syscall::execveat:entry
{
	__begin_arguments();
}

/* Live, one clause for both calls would take one of the few slots for a thread's pointers. */

syscall::execve:entry
/recorded("memory") && __take_all[args->argv]/
{
	__end_arguments();
}

syscall::execveat:entry
/recorded("memory") && __take_all[args->argv]/
{
	__end_arguments();
}
