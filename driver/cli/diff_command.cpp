#include "driver/cli/choices.h"

namespace dtq {
namespace {

class DiffCommand final : public QueryingCommand {
 public:
  std::vector<FlagGroup> flags() override {
    FlagGroup window = {"Both traces", events_.trace_flags().flags};
    std::erase_if(window.flags, [](const Flag& flag) {
      return flag.spelling != "--from" && flag.spelling != "--to";
    });
    FlagGroup output = output_flags();
    output.flags = {choice_flag("--format", {"text", "json", "csv", "", "markdown", "svg"},
                                "text, JSON Lines, one table, Markdown, or a flame graph", format_),
                    {"--changed", "", "leave out what is the same in both", sets(only_changed_)},
                    output.flags.back()};
    return {output, scripts_.flags(), command_flags(), window, events_.reading_flags()};
  }

  void add_word(const std::string& word) override {
    (events_.traces.size() < 2 && commands_.empty() ? events_.traces : scripts_.arguments)
        .push_back(word);
  }

  void validate() const override {
    scripts_.require_script("dtq diff -s SCRIPT OLD NEW");
    if (!commands_.empty() && commands_.size() != 2) {
      throw UsageError("`dtq diff` needs -c twice: for the old command, and then for the new one");
    }
    if (commands_.empty() && events_.traces.size() < 2) {
      throw UsageError("`dtq diff` needs two traces: the old one, and then the new one");
    }
    QueryingCommand::validate();
  }

 private:
  FlagGroup command_flags() {
    const auto add_command = [this](const std::string& command) {
      commands_.push_back(command);
      std::ranges::move(std::exchange(events_.traces, {}), std::back_inserter(scripts_.arguments));
    };
    return {"Commands, in place of traces",
            {{"-c", "COMMAND", "give it twice: the old command, and then the new one", add_command},
             {"--runs", "N", "run each N times, such as 5, and tell changes from noise",
              [this](const std::string& value) {
                runs_ = parse_number(value, INT32_MAX, "--runs takes a number");
              }}}};
  }

  Events side(std::size_t place) const {
    if (commands_.empty()) {
      return events_.events({events_.traces[place]});
    }
    EventChoice choice = events_;
    choice.live = Events::command_line(commands_[place]);
    return choice.events({});
  }

  Events events() const override { return side(0); }
  void ask(Query& query) override { query.diff(side(1), scripts_, only_changed_, runs_); }

  std::vector<std::string> commands_;
  std::size_t runs_ = 1;
  bool only_changed_ = false;
};

}  // namespace

SubcommandEntry diff_command() {
  return {"diff",
          "[FLAGS] -n TEXT | -s SCRIPT OLD NEW [NAME=VALUE]...",
          "compare what one script finds in two traces, or in two commands",
          {"dtq diff -s syscall_budget before.dtq after.dtq",
           "dtq diff -s latency_budget --runs 5 -c old/app -c new/app",
           "dtq diff -s profile old.data new.data --format svg -o change.svg",
           "dtq diff -n 'syscall::write:entry { @ = quantize(arg2); }' old.strace new.strace"},
          make_subcommand<DiffCommand>};
}

}  // namespace dtq
