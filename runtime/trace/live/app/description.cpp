#include "runtime/trace/live/app/description.h"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>
#include <sstream>

#include "runtime/trace/symbols/elf_file.h"

namespace dtq::live::app {
namespace {

constexpr int type_bits = 4;
constexpr std::uint32_t type_mask = 15;
constexpr std::uint32_t site_note = 1;

// Up to the next `separator`, which is dropped too.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

bool is_in_names(unsigned char c) {
  return std::isalnum(c) != 0 || c == '_';
}

std::string identifier_for(std::string_view text, const std::vector<Argument>& others) {
  std::string stem(text);
  std::ranges::replace_if(stem, [](char c) { return !is_in_names(c); }, '_');
  if (stem.empty() || std::isdigit(static_cast<unsigned char>(stem[0])) != 0) {
    stem.insert(0, "_");
  }
  std::string name = stem;
  for (int count = 2; std::ranges::count(others, name, &Argument::name) != 0; ++count) {
    name = fmt::format("{}_{}", stem, count);
  }
  return name;
}

bool is_printable(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c >= ' ' && c != 0x7f; });
}

std::size_t padded(std::size_t size) {
  return (size + 3) & ~std::size_t{3};
}

}  // namespace

std::optional<Description> parse_description(std::uint32_t types, std::string_view text) {
  if (!is_printable(text)) {
    return std::nullopt;
  }
  Description description = {std::string(take_until(text, ':')),
                             std::string(take_until(text, ':'))};
  const std::size_t last_colon = text.rfind(':');
  std::istringstream keywords(std::string(text.substr(0, last_colon)));
  for (std::string keyword; keywords >> keyword;) {
    description.keywords.push_back(keyword);
  }
  text.remove_prefix(last_colon == std::string_view::npos ? text.size() : last_colon + 1);
  for (; types != 0 && !text.empty(); types >>= type_bits) {
    const auto type = static_cast<ValueType>(types & type_mask);
    if (type < ValueType::integer || type > ValueType::real) {
      return std::nullopt;
    }
    description.arguments.push_back(
        {identifier_for(take_until(text, ','), description.arguments), type});
  }
  if (types != 0 || !text.empty() || description.provider.empty() || description.name.empty()) {
    return std::nullopt;
  }
  return description;
}

std::vector<Description> read_descriptions(const std::string& path) {
  const std::optional<symbols::ElfFile> file = symbols::ElfFile::open(path);
  std::string_view notes = file ? file->section_bytes(".note.dtq.probe") : "";
  std::vector<Description> descriptions;
  for (Elf64_Nhdr header; notes.size() >= sizeof header;) {
    std::memcpy(&header, notes.data(), sizeof header);
    notes.remove_prefix(std::min(sizeof header + padded(header.n_namesz), notes.size()));
    std::string_view body = notes.substr(0, header.n_descsz);
    notes.remove_prefix(std::min(padded(header.n_descsz), notes.size()));
    std::uint32_t types = 0;
    if (header.n_type != site_note || body.size() < sizeof types) {
      continue;
    }
    std::memcpy(&types, body.data(), sizeof types);
    body.remove_prefix(sizeof types);
    if (std::optional<Description> description = parse_description(types, take_until(body, '\0'))) {
      descriptions.push_back(std::move(*description));
    }
  }
  return descriptions;
}

std::string_view name_of(ValueType type) {
  constexpr std::array names = {"int64_t", "uint64_t", "pointer", "string", "float", "double"};
  return names.at(static_cast<std::size_t>(type) - 1);
}

}  // namespace dtq::live::app
