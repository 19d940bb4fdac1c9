#include "runtime/trace/formats/perfetto/callstacks.h"

#include <cstddef>
#include <ranges>

#include "runtime/abi/stack_text.h"
#include "runtime/trace/formats/kernel/event_writer.h"
#include "runtime/trace/formats/perfetto/message.h"
#include "runtime/trace/symbols/names.h"

namespace dtq::perfetto {
namespace {

constexpr std::size_t max_stack = std::size_t{1} << 20;

std::string path_of(std::string_view mapping, const SequenceState& state) {
  enum : std::uint8_t { path_string_ids = 7 };
  constexpr std::size_t max_path = 4096;
  std::string path;
  Message(mapping).for_each(path_string_ids, [&](const ProtoField& field) {
    visit_numbers(field, [&](std::uint64_t id) {
      const std::string_view part = state.at(Table::mapping_paths, id);
      path.append(part.starts_with('/') ? "" : "/").append(part);
      if (path.size() > max_path) {
        throw Damage("a mapping whose path is too long");
      }
    });
  });
  return path;
}

}  // namespace

void Callstacks::add_symbols(std::string_view module) {
  enum : std::uint8_t { path = 1, address_symbols = 3 };
  enum : std::uint8_t { address = 1, lines = 2 };
  enum : std::uint8_t { function_name = 1 };
  const Message message(module);
  const std::string file(message[path].bytes);
  message.for_each(address_symbols, [&](const ProtoField& field) {
    const Message symbols(field.bytes);
    std::vector<std::string> functions;
    symbols.for_each(lines, [&](const ProtoField& line) {
      functions.emplace_back(Message(line.bytes)[function_name].bytes);
    });
    if (!functions.empty()) {
      symbols_[{file, symbols[address].number}] = std::move(functions);
    }
  });
}

// The kernel's frames are the innermost, and are in a mapping that is called "kernel".
void Callstacks::add_frame(std::string_view frame, const SequenceState& state,
                           Stacks& stacks) const {
  enum : std::uint8_t { function_name_id = 2, mapping_id = 3, rel_pc = 4 };
  const Message message(frame);
  const std::string path =
      path_of(state.find(Table::mappings, message[mapping_id].number).value_or(""), state);
  const bool is_kernel = path == "/kernel" && stacks.user.empty();
  const std::string module = is_kernel ? "vmlinux" : path.substr(path.rfind('/') + 1);
  const std::uint64_t address = message[rel_pc].number;
  const auto add = [&](std::string_view function) {
    kernel::append_frame(is_kernel ? stacks.kernel : stacks.user, module,
                         symbols::demangle(function), address);
  };
  if (const auto found = symbols_.find({path, address}); found != symbols_.end()) {
    for (const std::string& function : found->second) {
      add(function);
    }
  } else {
    add(state.find(Table::function_names, message[function_name_id].number).value_or(""));
  }
}

const Stacks& Callstacks::find(std::uint64_t id, SequenceState& state) const {
  enum : std::uint8_t { frame_ids = 2 };
  if (const auto found = state.stacks.find(id); found != state.stacks.end()) {
    return found->second;
  }
  std::vector<std::uint64_t> outermost_first;
  Message(state.at(Table::callstacks, id)).for_each(frame_ids, [&](const ProtoField& field) {
    visit_numbers(field, [&](std::uint64_t frame) { outermost_first.push_back(frame); });
  });
  Stacks stacks;
  for (const std::uint64_t frame : std::views::reverse(outermost_first)) {
    if (stacks.kernel.size() + stacks.user.size() > max_stack) {
      stacks.user += truncated_frame;
      break;
    }
    add_frame(state.at(Table::frames, frame), state, stacks);
  }
  return state.stacks[id] = std::move(stacks);
}

}  // namespace dtq::perfetto
