// The linker sends the unwinder's calls here. The C library's own takes no lock, and so is
// preferred.
#include "runtime/inprocess/interpose/find_object.h"

[[gnu::weak]] int own_find_object(void* address,
                                  struct dl_find_object* result) __asm__("__real__dl_find_object");
int find_object(void* address, struct dl_find_object* result) __asm__("__wrap__dl_find_object");

int find_object(void* address, struct dl_find_object* result) {
  return (own_find_object != nullptr ? own_find_object : find_object_by_search)(address, result);
}
