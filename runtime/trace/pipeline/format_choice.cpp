#include "runtime/trace/pipeline/format_choice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <vector>

#include "runtime/base/error.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/spelling.h"
#include "runtime/trace/formats/csv/csv_format.h"
#include "runtime/trace/formats/text_logs/text_formats.h"

namespace dtq {
namespace {

// As it is typed: "JSON Lines" is json-lines.
std::string flag_value(const Format& format) {
  std::string name = lower_case(format.name);
  std::ranges::replace(name, ' ', '-');
  return name;
}

std::string letters_of(std::string_view name) {
  std::string letters = lower_case(name);
  std::erase_if(letters, [](char c) { return !is_letter(c); });
  return letters;
}

// A recording is known by its first bytes before any Format is asked.
Format recording_format() {
  return {"dtq", [](std::string_view /*head*/, bool /*is_whole*/) { return false; },
          // NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is Format's
          [](Input input, const SourceContext& /*context*/) -> std::unique_ptr<Reader> {
            throw Error(fmt::format("{} is not a dtq recording", input.name()));
          }};
}

// The start of a name is enough, if only one begins so.
Format find_format(std::vector<Format> formats, std::string_view name) {
  formats.push_back(recording_format());
  const std::string letters = letters_of(name);
  std::vector<Format> begun;
  std::vector<std::string> names;
  for (const Format& format : formats) {
    if (letters_of(format.name) == letters) {
      return format;
    }
    if (letters_of(format.name).starts_with(letters)) {
      begun.push_back(format);
    }
    names.push_back(flag_value(format));
  }
  if (begun.size() != 1) {
    std::ranges::sort(names);
    throw Error(fmt::format("--read-as takes one of {}; not `{}`", fmt::join(names, ", "), name));
  }
  return begun[0];
}

// The one that has the most of some lines from all over the head, though too few to tell.
std::optional<Format> likely_format(std::span<const Format> formats, std::string_view head) {
  constexpr std::size_t most_lines = 1000;
  const std::size_t stride = (std::ranges::count(head, '\n') / most_lines) + 1;
  std::vector<std::size_t> votes(formats.size());
  for (std::size_t count = 0; !head.empty(); ++count) {
    const std::string_view line = take_until(head, "\n");
    for (std::size_t i = 0; count % stride == 0 && i < formats.size(); ++i) {
      // Any line with a comma may be a header.
      votes[i] += formats[i].name != csv_format().name && formats[i].recognises(line, true) ? 1 : 0;
    }
  }
  const auto most = std::ranges::max_element(votes);
  return *most > 0 ? std::optional(formats[most - votes.begin()]) : std::nullopt;
}

// A CPU profile begins with the words 0 and 3, of 64 or 32 bits. The others are text.
bool is_legacy_pprof(std::string_view head) {
  using namespace std::string_view_literals;
  constexpr std::array starts = {"\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"sv,
                                 "\0\0\0\0\3\0\0\0"sv,
                                 "heap profile:"sv,
                                 "goroutine profile:"sv,
                                 "threadcreate profile:"sv,
                                 "--- contention"sv,
                                 "--- mutex:"sv,
                                 "--- heapz"sv,
                                 "--- threadz"sv};
  return std::ranges::any_of(starts, [&](auto start) { return head.starts_with(start); });
}

bool begins_json_document(std::string_view line) {
  return line == "[" || line == "[{" ||
         (line.starts_with('{') && contains("{[,", line.substr(line.size() - 1)));
}

std::string advice_on_text(std::span<const Format> formats, std::string_view head) {
  if (const std::size_t width = headless_csv_width(head); width > 0) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min<std::size_t>(width, 3); ++i) {
      names.emplace_back(1, static_cast<char>('a' + i));
    }
    return fmt::format(
        "If it is a table, name its {} columns as in `--columns {}{}`, or give `--read-as csv` if "
        "that line is its header",
        width, fmt::join(names, ","), width > names.size() ? ",..." : "");
  }
  if (const std::optional<Format> format = likely_format(formats, head)) {
    return fmt::format("`--read-as {}` reads those of its lines that have that format",
                       flag_value(*format));
  }
  return R"(`--read-as lines` reads each line, and `--pattern '(?P<NAME>\S+) ...'` its fields)";
}

}  // namespace

std::optional<Format> named_format(std::span<const Format> formats, const ReadOptions& options) {
  std::optional<Format> named;
  if (!options.format.empty()) {
    named = find_format({formats.begin(), formats.end()}, options.format);
  }
  if (!options.pattern.empty()) {
    if (!options.headings.empty() || (named && named->name != lines_format().name)) {
      throw Error("--pattern says how to read each line, so leave out --read-as and --columns");
    }
    return pattern_format();
  }
  if (!options.headings.empty() && named && named->name != csv_format().name) {
    throw Error(fmt::format("--columns is for CSV, not for --read-as {}", options.format));
  }
  return options.headings.empty() ? named : csv_format();
}

std::string advice_on_unknown(std::span<const Format> formats, std::string_view head) {
  const std::string_view text = trimmed(head);
  const std::string_view line = trimmed(text.substr(0, text.find('\n')));
  if (is_legacy_pprof(head)) {
    return "It is a profile in one of pprof's old formats; convert it with `pprof -proto PROGRAM "
           "FILE > FILE.pb.gz`";
  }
  if (begins_json_document(line)) {
    return "It is a JSON document of an unknown kind. If an array in it holds records, `jq -c "
           "'.NAME[]'` writes them as JSON Lines";
  }
  if (contains(head.substr(0, 1024), {"\0", 1})) {
    return fmt::format(
        "It begins with `{}`. Text must be UTF-8 or have a byte-order mark, and `--read-as FORMAT` "
        "names a format that the content does not tell",
        shown_line(line.substr(0, 16)));
  }
  return fmt::format("Its first line is `{}`. {}", shown_line(line), advice_on_text(formats, head));
}

}  // namespace dtq
