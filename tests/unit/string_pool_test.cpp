#include "runtime/abi/string_pool.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

namespace dtq {
namespace {

TEST_CASE("string pool: a stack is one id, whether it comes as text or as frames") {
  StringPool strings;
  const StringId stack = strings.intern("a`f\nb`g\na`f\n");
  const std::span<const StringId> frames = strings.frames(stack);
  REQUIRE(frames.size() == 3);
  CHECK(frames[0] == frames[2]);
  CHECK(strings[frames[1]] == "b`g\n");
  CHECK(strings[stack] == "a`f\nb`g\na`f\n");
  CHECK(strings.intern_frames(frames.first(2)) == strings.intern("a`f\nb`g\n"));
  CHECK(strings.intern_frames(frames.first(1)) == strings.intern("a`f\n"));
  CHECK(strings.frames(frames[1]).size() == 1);
  CHECK(strings.frames(empty_string).empty());
}

TEST_CASE("string pool: a sweep keeps the frames of the stacks that it keeps, and no others") {
  StringPool strings;
  const std::string_view pinned = strings[strings.pin("one\ntwo\n")];
  const std::size_t before = strings.memory_bytes();
  const StringId kept = strings.intern("a`f\nb`g\n");
  strings.intern("a`f\nc`h\n");
  strings.mark(kept);
  strings.sweep();
  strings.intern("takes a free id");
  CHECK(strings[kept] == "a`f\nb`g\n");
  strings.sweep();
  CHECK(strings.memory_bytes() == before);
  CHECK(pinned == "one\ntwo\n");
}

TEST_CASE("string pool: stacks that share their frames take a fraction of their texts' size") {
  StringPool strings;
  std::size_t text_size = 0;
  for (int stack = 0; stack < 1000; ++stack) {
    std::string text;
    for (int depth = 0; depth < 30; ++depth) {
      text += fmt::format("libexample.so.1`a_function_of_usual_length+0x{:x}\n",
                          (stack >> (depth % 10) & 1) + (2 * depth));
    }
    text_size += text.size();
    strings.intern(text);
  }
  CHECK(strings.memory_bytes() < text_size / 6);
}

}  // namespace
}  // namespace dtq
