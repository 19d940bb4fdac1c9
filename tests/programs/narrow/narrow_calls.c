// A 32-bit x86 program, without the C library, whose calls take 64-bit values in two registers.
enum {
  call_exit = 1,
  call_lseek = 19,
  call_llseek = 140,
  call_pwrite64 = 181,
  call_stat64 = 195,
  call_openat = 295,
  call_fanotify_mark = 339,
  working_directory = -100,
  create_to_write = 0101,
};

// The sixth argument goes in the frame pointer, which the compiler does not hand out.
static long sixth;
static long room[32];

static long call(long number, long first, long second, long third, long fourth, long fifth) {
  __asm__ volatile("push %%ebp; mov %[sixth], %%ebp; int $0x80; pop %%ebp"
                   : "+a"(number)
                   : "b"(first), "c"(second), "d"(third), "S"(fourth),
                     "D"(fifth), [sixth] "m"(sixth)
                   : "memory");
  return number;
}

void begin(void) {
  const long file = call(call_openat, working_directory, (long)"made", create_to_write, 0600, 0);
  call(call_pwrite64, file, (long)"", 0, 5, 2);
  call(call_llseek, file, 1, 7, (long)room, 0);
  call(call_lseek, -1, -3, 1, 0, 0);
  call(call_stat64, (long)"absent", (long)room, 0, 0, 0);
  sixth = (long)"marked";
  call(call_fanotify_mark, -1, 1, 2, 0, working_directory);
  call(call_exit, 0, 0, 0, 0, 0);
}
