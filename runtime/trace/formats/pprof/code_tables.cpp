#include "runtime/trace/formats/pprof/code_tables.h"

#include <fmt/format.h>

#include <span>

#include "runtime/base/output/visible_text.h"
#include "runtime/trace/formats/pprof/messages.h"
#include "runtime/trace/symbols/names.h"

namespace dtq::pprof {
namespace {

std::string function_text(std::string_view name) {
  return visible(symbols::demangle(name));
}

}  // namespace

void CodeTables::add(const documents::ProtoField& field) {
  if (field.tag == string_table_tag) {
    strings_.emplace_back(field.bytes);
  } else if (field.tag == mapping_tag) {
    const auto [id, start, limit, file_offset, file] = numbers_of<5>(field.bytes);
    mappings_[id] = {start, file_offset, file};
    program_ = program_.value_or(file);
    expect_string(file);
  } else if (field.tag == function_tag) {
    const auto [id, name, system_name] = numbers_of<3>(field.bytes);
    // Pyroscope's profiler for .NET leaves the ids out, and counts from 1.
    const std::uint64_t key = id != 0 ? id : functions_.size() + 1;
    functions_[key] = {name, system_name};
    expect_string(name);
  } else if (field.tag == location_tag) {
    add_location(field.bytes);
  }
}

void CodeTables::add_location(std::string_view message) {
  constexpr std::uint32_t line_tag = 4;
  const auto [id, mapping, address] = numbers_of<3>(message);
  const std::size_t first_line = lines_.size();
  documents::visit_fields(message, [&](const documents::ProtoField& field) {
    if (field.tag == line_tag) {
      lines_.push_back(numbers_of<1>(field.bytes)[0]);
    }
  });
  locations_[id] = {mapping, address, first_line, lines_.size() - first_line};
}

std::string_view CodeTables::text_for(std::uint64_t place, Texts& known,
                                      std::string (*make)(std::string_view)) {
  const auto [entry, is_new] = known.try_emplace(place);
  if (is_new) {
    entry->second = texts_.emplace_back(make(string(place)));
  }
  return entry->second;
}

// An address becomes an offset in its file, which is the same in every run.
void CodeTables::name_frames() {
  Texts names;
  for (const std::uint64_t id : lines_) {
    const auto found = functions_.find(id);
    const auto [name, system_name] = found != functions_.end() ? found->second : Function();
    line_names_.push_back(
        text_for(string(name).empty() ? system_name : name, names, function_text));
  }
  Texts prefixes;
  for (auto& [id, location] : locations_) {
    if (const auto found = mappings_.find(location.mapping); found != mappings_.end()) {
      const Mapping& mapping = found->second;
      location.prefix = text_for(mapping.file, prefixes, profiles::module_prefix);
      if (!location.prefix.empty() && location.address >= mapping.start) {
        location.address += mapping.file_offset - mapping.start;
      }
    }
  }
}

std::string_view CodeTables::program() const {
  const std::string_view path = string(program_.value_or(0));
  return path.substr(path.rfind('/') + 1);
}

bool CodeTables::spell(std::uint64_t location, profiles::StackText& stack) const {
  const auto found = locations_.find(location);
  if (found == locations_.end()) {
    stack.add_unknown();
    return false;
  }
  const Location& place = found->second;
  bool is_named = false;
  for (const std::string_view name :
       std::span(line_names_).subspan(place.first_line, place.line_count)) {
    if (!name.empty()) {
      stack.add(place.prefix, name);
      is_named = true;
    }
  }
  if (!is_named) {
    stack.add(place.prefix, fmt::format("{:#x}", place.address));
  }
  return true;
}

}  // namespace dtq::pprof
