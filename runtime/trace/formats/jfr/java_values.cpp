#include "runtime/trace/formats/jfr/java_values.h"

#include <algorithm>

#include "runtime/base/output/visible_text.h"
#include "runtime/trace/formats/records/task_numbers.h"
#include "runtime/trace/model/event.h"

namespace dtq::jfr {
namespace {

using Form = Type::Form;

constexpr std::string_view thread_type = "java.lang.Thread";
constexpr std::string_view class_type = "java.lang.Class";
constexpr std::string_view method_type = "jdk.types.Method";
constexpr std::size_t most_kept_bytes = std::size_t{32} << 20;

std::optional<FieldType> field_type_of(const Member& member) {
  const Type& type = *member.type;
  if (type.form == Form::string || type.name == thread_type || type.name == class_type ||
      type.name == method_type) {
    return FieldType::string;
  }
  if (type.form == Form::structure) {
    return std::nullopt;
  }
  return type.form == Form::real ? FieldType::real : FieldType::int64;
}

// A structure of one member, such as the name of a collector, stands for that member. Types can
// refer to themselves, so `budget` counts down the members that are looked at.
void add_leaves(const Type& type, const Leaf& outer, std::vector<Leaf>& leaves, int& budget) {
  constexpr std::size_t max_path = 4;
  const bool is_wrapper = !outer.path.empty() && type.members.size() == 1;
  for (std::size_t i = 0; i < type.members.size() && budget-- > 0; ++i) {
    const Member& member = type.members[i];
    if (member.is_array || member.name == "stackTrace") {
      continue;
    }
    Leaf leaf = outer;
    leaf.name += is_wrapper ? "" : (outer.path.empty() ? "" : ".") + member.name;
    leaf.path.push_back(i);
    leaf.member = &member;
    if (const std::optional<FieldType> field_type = field_type_of(member)) {
      leaf.type = *field_type;
      leaves.push_back(std::move(leaf));
    } else if (leaf.path.size() < max_path) {
      add_leaves(*member.type, leaf, leaves, budget);
    }
  }
}

}  // namespace

std::vector<Leaf> leaves_of(const Type& event) {
  std::vector<Leaf> leaves;
  int budget = 256;
  add_leaves(event, {}, leaves, budget);
  return leaves;
}

// The JDK puts a name in a symbol, and other writers may give the string itself.
std::string JavaValues::symbol(const Value& whole, std::string_view member) const {
  const Value value = chunk_->member(whole, member);
  return chunk_->text(value && value.type->form == Form::structure ? chunk_->member(value, 0)
                                                                   : value);
}

std::string JavaValues::name_of(const Value& value) const {
  const auto class_name = [&](const Value& type) {
    std::string name = symbol(type, "name");
    std::ranges::replace(name, '/', '.');
    return name;
  };
  if (!value || value.type->form == Form::string) {
    return chunk_->text(value);
  }
  if (value.type->name == thread_type) {
    const std::string name = symbol(value, "javaName");
    return name.empty() ? symbol(value, "osName") : name;
  }
  if (value.type->name == class_type) {
    return class_name(value);
  }
  // A native function has no class.
  const std::string owner = class_name(chunk_->member(value, "type"));
  return (owner.empty() ? "" : owner + '.') + symbol(value, "name");
}

// A virtual thread has only Java's id.
const JavaValues::Thread& JavaValues::thread_of(const Value& event) {
  constexpr Word first_stand_in = records::TaskNumbers::first_stand_in;
  Value thread = chunk_->member(event, "sampledThread");
  thread = thread ? thread : chunk_->member(event, "eventThread");
  if (const auto found = threads_.find(thread.bytes.data()); found != threads_.end()) {
    return found->second;
  }
  Word tid = thread ? Chunk::integer(chunk_->member(thread, "osThreadId")) : unknown_id;
  if (thread && (tid <= 0 || tid >= first_stand_in)) {
    const auto own = static_cast<std::uint64_t>(
        tid > 0 ? tid : Chunk::integer(chunk_->member(thread, "javaThreadId")));
    tid = first_stand_in + static_cast<Word>(own % first_stand_in);
  }
  return threads_[thread.bytes.data()] = {static_cast<std::int32_t>(tid), name_of(thread)};
}

const std::string& JavaValues::frame_of(const Value& method) {
  auto found = frames_.find(method.bytes.data());
  if (found == frames_.end()) {
    found = frames_.emplace(method.bytes.data(), visible(name_of(method))).first;
    kept_bytes_ += found->second.size();
  }
  return found->second;
}

void JavaValues::spell(const Value& stack, bool is_whole) {
  stack_.begin(is_whole);
  chunk_->visit_elements(stack, "frames", [&](const Value& frame) {
    const std::string& name = frame_of(chunk_->member(frame, "method"));
    if (name.empty()) {
      stack_.add_unknown();
    } else {
      stack_.add({}, name);
    }
    return !stack_.is_done();
  });
  if (is_whole && Chunk::integer(chunk_->member(stack, "truncated")) != 0) {
    stack_.add_unknown();
    has_met_truncated_stack_ = true;
  }
}

std::string_view JavaValues::stack_of(const Value& event, bool is_whole) {
  const Value stack = chunk_->member(event, "stackTrace");
  if (!stack) {
    return "";
  }
  if (const auto found = stacks_.find(stack.bytes.data()); found != stacks_.end()) {
    return found->second;
  }
  if (kept_bytes_ > most_kept_bytes) {
    frames_.clear();
    stacks_.clear();
    kept_bytes_ = 0;
  }
  spell(stack, is_whole);
  kept_bytes_ += stack_.text().size();
  return stacks_.emplace(stack.bytes.data(), stack_.text()).first->second;
}

}  // namespace dtq::jfr
