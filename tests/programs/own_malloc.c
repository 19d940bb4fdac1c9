// Has an allocator of its own, as a program that links one statically does.
#include <stddef.h>

__attribute__((visibility("default"), noinline)) void* malloc(size_t size) {
  static _Alignas(16) char arena[1 << 16];
  static size_t used;
  used += (size + 15) / 16 * 16;
  return used <= sizeof arena ? arena + used - ((size + 15) / 16 * 16) : NULL;
}

int main(void) {
  void* volatile block = malloc(10);
  return block == NULL;
}
