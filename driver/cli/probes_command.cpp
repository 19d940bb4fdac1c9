#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "driver/cli/subcommand.h"
#include "runtime/trace/live/app/switchboard.h"

namespace dtq {
namespace {

using live::app::Description;
using live::app::Switchboard;
using Line = std::vector<std::string>;

std::string_view name_of(live::app::ValueType type) {
  constexpr std::array names = {"int64_t", "uint64_t", "pointer", "string", "float", "double"};
  return names.at(static_cast<std::size_t>(type) - 1);
}

Line line_for(const Switchboard::Switch& one) {
  const Description& probe = one.description;
  std::vector<std::string> arguments;
  arguments.reserve(probe.arguments.size());
  for (const live::app::Argument& argument : probe.arguments) {
    arguments.push_back(fmt::format("{} {}", name_of(argument.type), argument.name));
  }
  return {probe.probe().text(), one.is_on ? "on" : "off",
          probe.keywords.empty() ? "-" : fmt::format("{}", fmt::join(probe.keywords, ",")),
          arguments.empty() ? "-" : fmt::format("{}", fmt::join(arguments, ", "))};
}

std::string table_of(const Switchboard& board) {
  std::vector<Line> lines = {{"PROBE", "STATE", "KEYWORDS", "ARGUMENTS"}};
  std::ranges::transform(board.list(), std::back_inserter(lines), line_for);
  return aligned(lines);
}

class ProbesCommand final : public Subcommand {
 public:
  std::vector<FlagGroup> flags() override {
    return {{"Probes",
             {{"-p", "PID", "the running process",
               [this](const std::string& value) { pid_ = parse_pid("-p", value); }},
              {"--enable", "WHICH",
               "switch on probes, by a name, a keyword or a description; may be repeated",
               [this](const std::string& value) { changes_.push_back({value, true}); }},
              {"--disable", "WHICH", "switch them off, also for a dtq that is reading them",
               [this](const std::string& value) { changes_.push_back({value, false}); }}}}};
  }

  void add_word(const std::string& word) override {
    throw UsageError(fmt::format("`{}` needs a flag: -p, --enable or --disable", word));
  }

  void validate() const override {
    if (!pid_) {
      throw UsageError("`dtq probes` needs -p PID; `dtq -l -P app -c COMMAND` lists a program's");
    }
    if (std::ranges::count(changes_, "", &Change::selector) != 0) {
      throw UsageError(
          "--enable and --disable take a name, a keyword or a description; '*' is all");
    }
  }

  int run(Console& console) override {
    const Switchboard board(*pid_);
    const bool has_enabled = apply_changes(board);
    print(table_of(board));
    if (has_enabled && !board.reader()) {
      console.tell(Severity::note,
                   fmt::format("the process keeps their events until `dtq -p {0}` or `dtq record "
                               "-p {0}` takes them",
                               *pid_));
    }
    return 0;
  }

 private:
  struct Change {
    std::string selector;
    bool is_on;
  };

  // A probe is switched once, as the last flag that names it says, and only if every flag names
  // some. Says whether any was switched on.
  bool apply_changes(const Switchboard& board) const {
    std::vector<Switchboard::Switch> switches;
    for (const Change& change : changes_) {
      for (const Description& probe : board.select(change.selector)) {
        std::erase_if(switches, [&](const auto& one) { return one.description == probe; });
        switches.push_back({probe, change.is_on});
      }
    }
    for (const auto& [probe, is_on] : switches) {
      board.set(probe, is_on);
    }
    return std::ranges::any_of(switches, &Switchboard::Switch::is_on);
  }

  std::optional<std::int32_t> pid_;
  std::vector<Change> changes_;
};

}  // namespace

SubcommandEntry probes_command() {
  return {"probes",
          "-p PID [--enable WHICH | --disable WHICH]...",
          "list and switch the <dtq/probe.h> probes of a running program",
          {"dtq probes -p 4242", "dtq probes -p 4242 --enable billing --disable app:shop::refund"},
          make_subcommand<ProbesCommand>};
}

}  // namespace dtq
