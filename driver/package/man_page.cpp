#include <fmt/format.h>

#include <array>
#include <set>

#include "driver/cli/command_line.h"
#include "driver/package/manual.h"
#include "runtime/base/output/output_file.h"

namespace dtq {
namespace {

// As text for roff, with quotes and dashes that can be pasted into a shell.
std::string roff(std::string_view text) {
  std::string out = text.starts_with('.') ? "\\&" : "";
  for (const char next : text) {
    constexpr std::string_view special = "\\-'`^~";
    constexpr std::array escapes = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(ha", "\\(ti"};
    const std::size_t place = special.find(next);
    out += place == std::string_view::npos ? std::string(1, next) : escapes[place];
  }
  return out;
}

// A flag that an earlier command has described is only named.
void append_flags(std::string& out, const CommandPage& page, std::set<std::string>& described) {
  std::vector<std::string> repeated;
  for (const FlagGroup& group : page.groups) {
    for (const Flag& flag : group.flags) {
      if (described.insert(flag.spelling + flag.value_name + flag.doc).second) {
        append(out, ".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff(flag.spelling), roff(flag.value_name),
               roff(flag.doc));
      } else {
        repeated.push_back(roff(flag.spelling.substr(0, flag.spelling.find(','))));
      }
    }
  }
  if (!repeated.empty()) {
    append(out, ".PP\nAs above: \\fB{}\\fR.\n", fmt::join(repeated, "\\fR, \\fB"));
  }
}

void append_examples(std::string& out, const SubcommandEntry& entry) {
  out += ".PP\n.in +4n\n.EX\n";
  for (const std::string_view example : entry.examples) {
    append(out, "{}\n", roff(example));
  }
  out += ".EE\n.in\n";
}

}  // namespace

std::string man_page(const std::vector<CommandPage>& pages) {
  std::string out = fmt::format(".TH DTQ 1 \"\" \"dtq " DTQ_VERSION
                                "\"\n.nh\n.ad l\n.SH NAME\ndtq \\- {}\n.SH SYNOPSIS\n",
                                roff(pages[0].entry.summary));
  for (const CommandPage& page : pages) {
    append(out, ".SY \"{}\"\n{}\n.YS\n", command_name(page.entry), roff(page.entry.usage));
  }
  out += R"(.SH DESCRIPTION
.B dtq
compiles a D script to machine code, and runs it over a command, a process, the whole system or a
recorded trace.
It reads its own recordings, perf.data and other kernel traces, strace logs, Chrome JSON, Perfetto,
distributed traces, profiles, JSON Lines, CSV and text logs.
A command or a process of your own can be traced without root.
.PP
Results go to standard output, and all else to standard error.
.B dtq scripts
lists the bundled scripts.
.SH OPTIONS
)";
  std::set<std::string> described;
  for (const CommandPage& page : pages) {
    if (!page.entry.name.empty()) {
      append(out, ".SS \"{}\"\nUse it to {}.\n", command_name(page.entry),
             roff(page.entry.summary));
    }
    append_examples(out, page.entry);
    append_flags(out, page, described);
    out += page.entry.name.empty() ? ".SH COMMANDS\n" : "";
  }
  out += ".SH \"EXIT STATUS\"\n";
  for (int status = 0; const std::string_view meaning : exit_statuses) {
    append(out, ".TP\n.B {}\n{}.\n", status++, roff(meaning));
  }
  return out + R"(.SH "SEE ALSO"
The manual in
.IR share/doc/dtq ,
.BR strace (1),
.BR perf (1)
)";
}

}  // namespace dtq
