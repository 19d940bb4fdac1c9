// For markers.c to load. It calls a function of its own before dlopen returns.
#include <string.h>

static volatile int work;

__attribute__((noinline)) int greet(const char* caller) {
  work++;
  return (int)strlen(caller);
}

__attribute__((constructor)) static void initialise(void) {
  work += greet("constructor");
}
