// malloc() and its kin. The C library calls these by their symbols too, so what strdup(), fopen()
// and reallocarray() allocate is seen.
#include "runtime/inprocess/interpose/wrapper.h"

#define WRAP_ALLOCATOR(symbol, parameters, arguments, words)              \
  WRAP_CALL(void*, symbol, symbol, parameters, arguments, words, nullptr, \
            result == nullptr && size != 0)

WRAP_ALLOCATOR(malloc, (size_t size), (size), (WORD(size)))
WRAP_ALLOCATOR(calloc, (size_t count, size_t size), (count, size), (WORD(count), WORD(size)))
WRAP_ALLOCATOR(realloc, (void* address, size_t size), (address, size), (WORD(address), WORD(size)))
WRAP_ALLOCATOR(aligned_alloc, (size_t alignment, size_t size), (alignment, size),
               (WORD(alignment), WORD(size)))
WRAP_ALLOCATOR(memalign, (size_t alignment, size_t size), (alignment, size),
               (WORD(alignment), WORD(size)))
WRAP_ALLOCATOR(valloc, (size_t size), (size), (WORD(size)))
WRAP_ALLOCATOR(pvalloc, (size_t size), (size), (WORD(size)))

// Its return has the block and the error where the others have them.
DECLARE_NEXT(posix_memalign, posix_memalign);
EXPORT(int, posix_memalign, (void** place, size_t alignment, size_t size)) {
  const Call call = THIS_CALL(in_posix_memalign);
  Record record = {.words = {WORD(place), WORD(alignment), WORD(size)}};
  fire_record(call, on_entry, record, nullptr);
  const int error = NEXT(posix_memalign)(place, alignment, size);
  record.words[result_word] = error == 0 ? WORD(*place) : 0;
  record.error = (uint16_t)error;
  fire_record(call, on_return, record, nullptr);
  return error;
}

DECLARE_NEXT(free, free);
EXPORT(void, free, (void* address)) {
  const Call call = THIS_CALL(in_free);
  const Record record = {.words = {WORD(address)}};
  fire_record(call, on_entry, record, nullptr);
  NEXT(free)(address);
  fire_record(call, on_return, record, nullptr);
}
