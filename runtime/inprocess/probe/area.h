// The memory that programs share with dtq: a System V segment, which docs/probe-area.md specifies.
// The library and dtq both include this, so it is both C and C++.
//
// Neither side trusts what the other has written. Each checks an offset before it uses it, and
// takes the number of blocks from the segment's size.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
namespace dtq::probe {
extern "C" {
#endif

// NOLINTBEGIN(performance-enum-size, modernize-use-using)

// The environment variable that names the area of `dtq -c`, by the segment's id.
#define AREA_VARIABLE "DTQ_PROBES"
// "dtqprobe"
#define AREA_MAGIC UINT64_C(0x65626f7270717464)

enum {
  area_version = 1,
  // An area's size leaves this over when divided by `page_size`, which tells it from other segments
  // without attaching them. An invitation is an area that dtq has made for programs to join.
  page_size = 4096,
  own_area_mark = 0xd70,
  invitation_mark = 0xd71,

  rules_size = 4032,
  entry_count = 16384,
  texts_size = 1 << 20,
  block_size = 8192,
  usual_blocks = 8192,
  most_blocks = 1 << 17,

  most_arguments = 8,
  longest_string = 4095,
};

// Who has switched a probe on.
enum Gate { gate_off, gate_by_reader, gate_by_user };

// In a block's `state`, beside the number of bytes of whole records.
enum { block_is_busy = 1, block_is_closed = 2, block_is_ready = 4, block_flags = 7 };

typedef struct BlockOwner {
  int32_t pid;
  int32_t tid;
  int32_t parent;
  // The inode of the pid namespace that the ids are of, or 0.
  uint32_t pid_namespace;
  char name[16];
} BlockOwner;

// One thread writes to it, and only dtq frees it.
typedef struct Block {
  uint64_t state;
  BlockOwner owner;
  unsigned char records[block_size - sizeof(uint64_t) - sizeof(BlockOwner)];
} Block;

// A word for each argument follows, and then the strings, whose words are their lengths. The size
// is a multiple of 8.
typedef struct Record {
  uint64_t time;
  uint16_t size;
  uint16_t entry;
  uint16_t cpu;
  // A bit for each argument.
  uint8_t cut_strings;
  uint8_t null_strings;
} Record;

// The blocks follow.
typedef struct Area {
  uint64_t magic;
  uint32_t version;
  // The process whose descendants may join an invitation, or 0.
  int32_t root;
  // The dtq that is reading, or 0, and when it last did.
  int32_t reader;
  // Set by a thread that finds no free block, and cleared by the reader.
  uint32_t is_full;
  uint64_t heartbeat;
  // Events from this time on are kept for the next reader. With 0, none is.
  uint64_t kept_since;
  uint64_t dropped;
  uint32_t texts_used;
  // Counts the changes to `entries` and `gates`, so that the reader need not search for them.
  uint32_t changes;
  // Counts the sites for which there was no entry.
  uint32_t refused_sites;
  uint32_t unused;
  // Globs for "PROVIDER:NAME", each with its NUL, up to an empty one. A probe that is new to the
  // area begins switched on if one matches.
  char rules[rules_size];

  // A hash table of offsets in `texts`, where each leads to 32 bits of types and a string. A site
  // has an entry for its whole text, and shares that for "PROVIDER:NAME" with the probe's others.
  uint32_t entries[entry_count];
  // For the entries of probes: an `enum Gate`, and whether the rules have been applied to it.
  char gates[entry_count];
  uint8_t is_settled[entry_count];
  char texts[texts_size];
  // A bit for each block.
  uint64_t taken[most_blocks / 64];
} Area;

// NOLINTEND(performance-enum-size, modernize-use-using)

// A segment, as this process has it.
typedef struct Attachment {  // NOLINT(modernize-use-using)
  Area* area;
  Block* blocks;
  uint32_t block_count;
} Attachment;

// None of these sets errno. Those that attach return 0 or the negative of an error.

// The segment goes away with the last process that has it attached. Returns its id through `id`.
int dtq_area_create(uint32_t block_count, bool is_invitation, Attachment* attachment, int* id);
// -EINVAL if it is no area, and -EPROTO if it is one of another version.
int dtq_area_attach(int id, Attachment* attachment);
void dtq_area_detach(const Attachment* attachment);

// Finds or adds the entry for `size` bytes of text. Returns -1 if the table is full.
int dtq_area_intern(Area* area, uint32_t types, const char* text, size_t size);
// The same for the probe of a site's text. A new one is switched as the rules say.
int dtq_area_intern_probe(Area* area, const char* text);

#ifdef __cplusplus
}
}  // namespace dtq::probe
#endif
