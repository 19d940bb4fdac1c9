// A chunk's threads, classes, methods and stacks, and an event's fields, as scripts see them.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/catalogue.h"
#include "runtime/trace/formats/jfr/chunk.h"
#include "runtime/trace/formats/profiles/frames.h"

namespace dtq::jfr {

// A number or a name within an event.
struct Leaf {
  // Such as "heapSpace.committedSize".
  std::string name;
  // The places of the members that lead to it, and the last of those.
  std::vector<std::size_t> path;
  const Member* member;
  FieldType type;
};

// All but arrays, the stack, and what lies very deep.
std::vector<Leaf> leaves_of(const Type& event);

// Its functions throw Damage.
class JavaValues {
 public:
  struct Thread {
    std::int32_t tid;
    std::string name;
  };

  explicit JavaValues(const Chunk& chunk) : chunk_(&chunk) {}

  // Of a leaf that is a string.
  std::string name_of(const Value& value) const;
  // The thread that was sampled, or else the one that had the event. It lasts until the next call.
  const Thread& thread_of(const Value& event);
  // As StackText gives it, or empty if the event has none. It lasts until the next call.
  std::string_view stack_of(const Value& event, bool is_whole);
  // Whether the recorder had kept only the inner frames of some stack that was asked for.
  bool has_met_truncated_stack() const { return has_met_truncated_stack_; }

 private:
  std::string symbol(const Value& whole, std::string_view member) const;
  const std::string& frame_of(const Value& method);
  void spell(const Value& stack, bool is_whole);

  const Chunk* chunk_;
  // Each by where its value begins.
  boost::unordered_flat_map<const char*, Thread> threads_;
  boost::unordered_flat_map<const char*, std::string> frames_;
  boost::unordered_flat_map<const char*, std::string> stacks_;
  // Of the texts in the last two.
  std::size_t kept_bytes_ = 0;
  profiles::StackText stack_;
  bool has_met_truncated_stack_ = false;
};

}  // namespace dtq::jfr
