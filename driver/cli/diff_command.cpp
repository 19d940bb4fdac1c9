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
    output.flags = {choice_flag("--format", {"text", "json", "csv", "", "markdown"},
                                "text, JSON Lines, one table, or Markdown", format_),
                    {"--changed", "", "leave out what is the same in both", sets(only_changed_)},
                    output.flags.back()};
    return {output, scripts_.flags(), window, events_.reading_flags()};
  }

  void add_word(const std::string& word) override {
    (events_.traces.size() < 2 ? events_.traces : scripts_.arguments).push_back(word);
  }

  void validate() const override {
    scripts_.require_script("dtq diff -s SCRIPT OLD NEW");
    if (events_.traces.size() < 2) {
      throw UsageError("`dtq diff` needs two traces: the old one, and then the new one");
    }
    QueryingCommand::validate();
  }

 private:
  Events events() const override { return events_.events({events_.traces[0]}); }
  void ask(Query& query) override {
    query.diff(events_.events({events_.traces[1]}), scripts_, only_changed_);
  }

  bool only_changed_ = false;
};

}  // namespace

SubcommandEntry diff_command() {
  return {"diff",
          "[FLAGS] -n TEXT | -s SCRIPT OLD NEW [NAME=VALUE]...",
          "compare what one script finds in two traces",
          {"dtq diff -s syscall_budget before.dtq after.dtq",
           "dtq diff -n 'syscall::write:entry { @ = quantize(arg2); }' old.strace new.strace"},
          make_subcommand<DiffCommand>};
}

}  // namespace dtq
