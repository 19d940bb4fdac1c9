#include "runtime/trace/live/app/description.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "runtime/base/input/cursor.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/live/user/process_files.h"
#include "runtime/trace/live/user/program_file.h"

namespace dtq::live::app {
namespace {

constexpr int type_bits = 4;
constexpr std::uint32_t type_mask = 15;
constexpr std::uint32_t site_note = 1;

std::string identifier_for(std::string_view text, const std::vector<Argument>& others) {
  std::string stem(text);
  std::ranges::replace_if(stem, std::not_fn(is_word_character), '_');
  if (stem.empty() || is_digit(stem[0])) {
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

}  // namespace

std::optional<Description> parse_description(std::uint32_t types, std::string_view text) {
  if (!is_printable(text)) {
    return std::nullopt;
  }
  Description description = {std::string(take_until(text, ":")),
                             std::string(take_until(text, ":"))};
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
        {identifier_for(take_until(text, ","), description.arguments), type});
  }
  if (types != 0 || !text.empty() || description.provider.empty() || description.name.empty()) {
    return std::nullopt;
  }
  return description;
}

std::vector<Description> read_descriptions(const std::string& path) {
  const std::optional<user::ProgramFile> file = user::ProgramFile::open(path);
  if (!file) {
    return {};
  }
  std::vector<Description> descriptions;
  for (const std::string_view note : file->notes("dtq", site_note)) {
    Cursor body(note);
    const std::uint32_t types = body.u32();
    if (std::optional<Description> description = parse_description(types, until_nul(body.rest()))) {
      descriptions.push_back(std::move(*description));
    }
  }
  return descriptions;
}

std::vector<Description> loaded_sites(std::int32_t pid) {
  std::vector<Description> sites;
  for (const user::ProcessFile& file : user::mapped_files(pid)) {
    std::ranges::move(read_descriptions(file.path), std::back_inserter(sites));
  }
  return sites;
}

}  // namespace dtq::live::app
