// To be preloaded, with a copy of the library of its own. It shares a probe with `shop`, and fires
// one inside each malloc, also before any constructor has run.
#include <dtq/probe.h>

void* __libc_malloc(size_t size);  // NOLINT

void* malloc(size_t size) {
  DTQ_PROBE(heap, asked, "size", size);
  return __libc_malloc(size);
}

__attribute__((constructor)) static void order_first(void) {
  DTQ_PROBE(shop, order, "item", "bag", "id", 100);
}
