#include "driver/cli/script_header.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "runtime/base/error.h"
#include "stdlib/bundled.h"

namespace dtq {
namespace {

constexpr std::string_view opening = "/*\n";
constexpr std::string_view closing = "\n */\n";

// Without the star and the space that each begins with.
std::vector<std::string_view> lines_of(std::string_view comment) {
  std::vector<std::string_view> lines;
  for (const auto part : std::views::split(comment, '\n')) {
    const std::string_view line(part.begin(), part.end());
    if (line != " *" && !line.starts_with(" * ")) {
      throw Error("a line of its first comment does not begin with ` * `");
    }
    lines.push_back(line.substr(std::min<std::size_t>(line.size(), 3)));
  }
  return lines;
}

std::string without_empty_lines_around(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\n');
  return first == std::string_view::npos
             ? ""
             : std::string(text.substr(first, text.find_last_not_of('\n') + 1 - first)) + '\n';
}

// An example goes on after a line that ends in a backslash, as in a shell.
void read_body(std::span<const std::string_view> lines, ScriptHeader& header) {
  constexpr std::string_view example = "Example: ";
  for (const std::string_view line : lines) {
    if (line.starts_with(example)) {
      header.examples.emplace_back(line.substr(example.size()));
    } else if (!header.examples.empty() && header.examples.back().ends_with('\\')) {
      header.examples.back() += fmt::format("\n{}", line);
    } else {
      header.description += fmt::format("{}\n", line);
    }
  }
  header.description = without_empty_lines_around(header.description);
}

}  // namespace

ScriptHeader read_script_header(std::string_view script) {
  if (script.starts_with("#!")) {
    script.remove_prefix(script.find('\n') + 1);
  }
  const std::size_t end = script.find(closing, opening.size());
  if (!script.starts_with(opening) || end == std::string_view::npos) {
    throw Error("it does not begin with a comment that has `/*` and ` */` on lines of their own");
  }
  const std::vector<std::string_view> lines =
      lines_of(script.substr(opening.size(), end - opening.size()));
  const std::string_view title = lines.empty() ? "" : lines[0];
  const std::size_t colon = title.find(": ");
  if (colon == std::string_view::npos || !title.ends_with('.')) {
    throw Error("its first comment does not begin with a line `NAME: the purpose.`");
  }
  ScriptHeader header = {.name = std::string(title.substr(0, colon)),
                         .purpose = std::string(title.substr(colon + 2, title.size() - colon - 3)),
                         .description = {},
                         .examples = {},
                         .parameters = parameters_of(script),
                         .source = without_empty_lines_around(script.substr(end + closing.size()))};
  read_body(std::span(lines).subspan(1), header);
  return header;
}

std::vector<ScriptHeader> bundled_script_headers() {
  std::vector<ScriptHeader> headers;
  for (const BundledFile& script : bundled_scripts()) {
    try {
      headers.push_back(read_script_header(script.text));
    } catch (const Error& error) {
      throw Error(fmt::format("the bundled script {}: {}", script.name, error.what()));
    }
  }
  std::ranges::sort(headers, {}, &ScriptHeader::name);
  return headers;
}

std::string default_assignment(const ParameterDeclaration& parameter) {
  const std::string& value = parameter.default_value;
  const bool needs_quotes =
      value.empty() || value.find_first_of(" *?[]|&;<>()$") != std::string::npos;
  return fmt::format("{0}={2}{1}{2}", parameter.name, value, needs_quotes ? "'" : "");
}

}  // namespace dtq
