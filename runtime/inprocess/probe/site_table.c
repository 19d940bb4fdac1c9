// An area's table of probes and sites. Any number of processes add to it at once, without a lock,
// and any of them may die halfway.
#include <string.h>

#include "area.h"

// FNV-1a.
static uint32_t hash_of(const char* text, size_t size) {
  uint32_t hash = 2166136261U;
  for (size_t i = 0; i < size; ++i) {
    hash = (hash ^ (unsigned char)text[i]) * 16777619U;
  }
  return hash;
}

static bool fits(uint32_t offset, size_t size) {
  return (size_t)offset + sizeof(uint32_t) + size < texts_size;
}

// Returns the offset, or 0 if there is no room.
static uint32_t store_text(Area* area, uint32_t types, const char* text, size_t size) {
  uint32_t used = __atomic_load_n(&area->texts_used, __ATOMIC_RELAXED);
  do {
    if (used >= texts_size || !fits(used + 1, size)) {
      return 0;
    }
  } while (!__atomic_compare_exchange_n(&area->texts_used, &used, used + sizeof types + size + 1,
                                        true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  char* place = area->texts + used + 1;
  memcpy(place, &types, sizeof types);
  memcpy(place + sizeof types, text, size);
  place[sizeof types + size] = '\0';
  return used + 1;
}

static bool holds(const Area* area, uint32_t offset, uint32_t types, const char* text,
                  size_t size) {
  return fits(offset, size) && memcmp(area->texts + offset, &types, sizeof types) == 0 &&
         memcmp(area->texts + offset + sizeof types, text, size) == 0 &&
         area->texts[offset + sizeof types + size] == '\0';
}

int dtq_area_intern(Area* area, uint32_t types, const char* text, size_t size) {
  const uint32_t hash = hash_of(text, size);
  uint32_t own = 0;
  for (uint32_t step = 0; step < entry_count; ++step) {
    const int entry = (int)((hash + step) % entry_count);
    uint32_t offset = __atomic_load_n(&area->entries[entry], __ATOMIC_SEQ_CST);
    if (offset == 0) {
      own = own != 0 ? own : store_text(area, types, text, size);
      if (own == 0) {
        return -1;
      }
      if (__atomic_compare_exchange_n(&area->entries[entry], &offset, own, false, __ATOMIC_SEQ_CST,
                                      __ATOMIC_SEQ_CST)) {
        return entry;
      }
    }
    if (holds(area, offset, types, text, size)) {
      return entry;
    }
  }
  return -1;
}

// A glob has only `*` and `?`.
static bool glob_matches(const char* glob, size_t glob_size, const char* text, size_t size) {
  size_t at = 0;
  size_t after_star = 0;
  size_t star_end = 0;
  for (size_t next = 0; next < size;) {
    if (at < glob_size && glob[at] == '*') {
      after_star = ++at;
      star_end = next;
    } else if (at < glob_size && (glob[at] == '?' || glob[at] == text[next])) {
      ++at;
      ++next;
    } else if (after_star != 0) {
      at = after_star;
      next = ++star_end;
    } else {
      return false;
    }
  }
  while (at < glob_size && glob[at] == '*') {
    ++at;
  }
  return at == glob_size;
}

// The providers of dtq's own libraries are not what a wildcard means.
static bool is_internal(const char* text, size_t size) {
  return size >= 4 && memcmp(text, "dtq_", 4) == 0;
}

static bool rules_match(const Area* area, const char* text, size_t size) {
  for (size_t at = 0; at < rules_size && __atomic_load_n(&area->rules[at], __ATOMIC_SEQ_CST);) {
    const char* rule = area->rules + at;
    const size_t length = strnlen(rule, rules_size - at);
    if (is_internal(rule, length) == is_internal(text, size) &&
        glob_matches(rule, length, text, size)) {
      return true;
    }
    at += length + 1;
  }
  return false;
}

// The reader writes its rules and then looks at the entries, and this does the reverse, so one of
// them sees the other. A thread that finds another halfway does the same work and does not wait.
int dtq_area_intern_probe(Area* area, const char* text) {
  size_t size = strcspn(text, ":");
  size += text[size] == ':' ? 1 + strcspn(text + size + 1, ":") : 0;
  const int entry = dtq_area_intern(area, 0, text, size);
  if (entry >= 0 && !__atomic_load_n(&area->is_settled[entry], __ATOMIC_ACQUIRE)) {
    char off = gate_off;
    if (rules_match(area, text, size)) {
      __atomic_compare_exchange_n(&area->gates[entry], &off, gate_by_reader, false,
                                  __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    }
    __atomic_store_n(&area->is_settled[entry], 1, __ATOMIC_RELEASE);
    __atomic_fetch_add(&area->changes, 1, __ATOMIC_RELEASE);
  }
  return entry;
}
