// -F marks entries and returns with arrows, and indents what lies between.
// args: -F -r ../probes/files.strace
syscall::openat:, syscall::execve:, proc:::exec-success
{
}
// stdout: CPU FUNCTION                                 $
// stdout:   -  => execve                                $
// stdout:   -   | :exec-success                         $
// stdout:   -  <= execve                                $
// stdout:   -  => openat                                $
// stdout:   -  <= openat                                $
// stdout:   -  => openat                                $
// stdout:   -  <= openat                                $
// stdout:
// stderr: dtq: the script matched 5 probes
