// GCC's unwinder calls _dl_find_object(), which came with glibc 2.35. This does as much of that as
// the unwinder needs, for an older one.
#pragma once

#include <dlfcn.h>
#include <link.h>

typedef struct ObjectSearch {
  ElfW(Addr) address;
  struct dl_find_object* result;
} ObjectSearch;

static int take_object_if_it_has(struct dl_phdr_info* object, [[maybe_unused]] size_t size,
                                 void* argument) {
  const ObjectSearch* search = argument;
  int has_address = 0;
  *search->result = (struct dl_find_object){};
  for (int i = 0; i < object->dlpi_phnum; ++i) {
    const ElfW(Phdr)* segment = &object->dlpi_phdr[i];
    const ElfW(Addr) start = object->dlpi_addr + segment->p_vaddr;
    has_address |= segment->p_type == PT_LOAD && search->address - start < segment->p_memsz;
    if (segment->p_type == PT_GNU_EH_FRAME) {
      search->result->dlfo_eh_frame = (void*)start;  // NOLINT(performance-no-int-to-ptr)
    }
  }
  return has_address;
}

static inline int find_object_by_search(void* address, struct dl_find_object* result) {
  ObjectSearch search = {(ElfW(Addr))address, result};
  return dl_iterate_phdr(take_object_if_it_has, &search) ? 0 : -1;
}
