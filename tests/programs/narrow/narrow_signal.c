// A 32-bit x86 program, without the C library, that returns from a signal's handler.
enum { call_exit = 1, call_getpid = 20, call_kill = 37, call_signal = 48, user_signal = 10 };

static long call(long number, long first, long second) {
  __asm__ volatile("int $0x80" : "+a"(number) : "b"(first), "c"(second) : "memory");
  return number;
}

static void handle(void) {}

void begin(void) {
  call(call_signal, user_signal, (long)handle);
  call(call_kill, call(call_getpid, 0, 0), user_signal);
  call(call_exit, 0, 0);
}
