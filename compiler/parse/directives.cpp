#include "compiler/parse/directives.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "compiler/source/diagnostic.h"
#include "runtime/base/spelling.h"

namespace dtq {
namespace {

using Words = std::span<const Location>;

// The words after the `#`, without comments. A quoted stretch is one word.
std::vector<Location> split(const Location& line) {
  const std::string_view text = line.text();
  std::vector<Location> words;
  for (std::size_t at = 1; at < text.size();) {
    const std::string_view rest = text.substr(at);
    std::size_t length = 1;
    if (rest.starts_with("//")) {
      break;
    }
    if (rest.starts_with("/*")) {
      length = std::min(rest.find("*/", 2), rest.size()) + 2;
    } else if (rest.find_first_of(" \t\f\v\\\n") != 0) {
      length = rest[0] == '"' ? std::min(rest.find('"', 1), rest.size() - 1) + 1
                              : std::min({rest.find_first_of(" \t\f\v"), rest.size()});
      words.push_back({line.file, line.offset + at, length});
    }
    at += length;
  }
  return words;
}

void require_words(const Location& line, Words words, std::size_t count, std::string_view form) {
  if (words.size() != count) {
    fail(words.size() > count ? words[count] : line,
         fmt::format("this should read `#pragma D {}`", form));
  }
}

[[noreturn]] void raise_error(const Location& line, Words words) {
  fail(line, words.empty() ? "the script stops here" : words.front().through(words.back()).text());
}

void check_attributes(const Location& attributes) {
  static const std::vector<std::string> levels = {"internal", "private",  "obsolete", "external",
                                                  "unstable", "evolving", "stable",   "standard"};
  const std::string name_stability =
      lower_case(attributes.text().substr(0, attributes.text().find('/')));
  if (std::ranges::count(levels, name_stability) == 0) {
    fail(attributes, "these are no stability attributes", "they look like Stable/Stable/Common");
  }
}

void declare_parameter(const Location& line, Macros& macros) {
  const std::optional<ParameterDeclaration> declaration = parse_parameter(line.text());
  if (!declaration) {
    fail(line, "this should read `#pragma D parameter NAME DEFAULT \"what it is for\"`",
         "the default is a number such as 10, 4K or 0.5, a time such as 5ms, or \"text\"");
  }
  macros.declare_parameter(*declaration, line);
}

void apply_d_pragma(const Location& line, Words words, ParseContext& context,
                    syntax::Script& script) {
  const std::string_view verb = words.empty() ? "" : words[0].text();
  if (verb == "option") {
    require_words(line, words, 2, "option NAME[=VALUE]");
    std::string_view assignment = words[1].text();
    assignment.remove_suffix(assignment.ends_with(';') ? 1 : 0);
    at_location(words[1], [&] { set_option(context.options, assignment); });
  } else if (verb == "parameter") {
    declare_parameter(line, context.macros);
  } else if (verb == "error") {
    raise_error(line, words.subspan(1));
  } else if (verb == "attributes" && words.size() > 2 && words[2].text() == "provider") {
    check_attributes(words[1]);
  } else if (verb == "attributes" || verb == "binding") {
    require_words(line, words, 3, fmt::format("{} VALUE NAME", verb));
    if (verb == "attributes") {
      check_attributes(words[1]);
    }
    script.annotated.push_back({std::string(words[2].text()), words[2]});
  } else if (verb == "depends_on") {
    // Libraries are ordered by this before they are parsed.
    require_words(line, words, 3, "depends_on library|module|provider NAME");
  } else if (verb != "ident" && verb != "line") {
    fail(words.empty() ? line : words[0], "D has no such pragma",
         did_you_mean(verb,
                      {"option", "parameter", "error", "attributes", "binding", "depends_on"}));
  }
}

}  // namespace

void apply_directive(const Location& line, ParseContext& context, syntax::Script& script) {
  const std::vector<Location> all_words = split(line);
  const Words words = all_words;
  const std::string_view verb = words.empty() ? "" : words[0].text();
  if (verb == "pragma") {
    if (words.size() == 1) {
      fail(line, "this pragma is not finished");
    }
    // As in C, the pragmas of other compilers are passed over.
    if (words[1].text() == "D") {
      apply_d_pragma(line, words.subspan(2), context, script);
    } else if (words[1].text() == "d" || words[1].text() == "option") {
      fail(words[1], "D's pragmas begin with `#pragma D`");
    }
  } else if (verb == "error") {
    raise_error(line, words.subspan(1));
  } else if (!verb.empty() && verb != "line" && verb != "ident" && verb[0] != '!' &&
             std::isdigit(static_cast<unsigned char>(verb[0])) == 0) {
    fail(words[0], fmt::format("`#{}` is no directive of D", verb),
         "give -C to run the C preprocessor first; comments are written /* so */ or // so");
  }
}

}  // namespace dtq
