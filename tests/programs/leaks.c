// Leaves one block from each of four allocators, and frees the others.
#include <stdint.h>
#include <stdlib.h>

// So that the compiler drops no call.
static void* volatile kept;
static volatile size_t too_much = SIZE_MAX / 2;

__attribute__((noinline)) static void by_malloc(void) {
  kept = malloc(100);
  kept = realloc(kept, too_much);
}

__attribute__((noinline)) static void by_calloc(void) {
  kept = calloc(3, 50);
}

__attribute__((noinline)) static void by_realloc(void) {
  kept = malloc(7);
  kept = realloc(kept, 500);
}

__attribute__((noinline)) static void by_posix_memalign(void) {
  void* block = NULL;
  kept = posix_memalign(&block, 64, 128) == 0 ? block : NULL;
}

int main(void) {
  by_malloc();
  by_calloc();
  by_realloc();
  by_posix_memalign();
  kept = calloc(1, 9);
  kept = realloc(kept, 900);
  free(kept);
}
