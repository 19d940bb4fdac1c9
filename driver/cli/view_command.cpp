#include <filesystem>

#include "driver/cli/choices.h"

namespace dtq {
namespace {

class ViewCommand final : public QueryingCommand {
 public:
  std::vector<FlagGroup> flags() override {
    const auto set_path = [this](const std::string& path) {
      has_path_ = !path.empty();
      output_path_ = path == "-" ? "" : path;
    };
    return {{"The page",
             {{"-o", "FILE", "the HTML file, or - for standard output", set_path}, pairing_flag()}},
            extras_flags(),
            events_.flags(),
            scripts_.flags(),
            events_.reading_flags()};
  }

  // After the first trace, a word that names no file is for the script.
  void add_word(const std::string& word) override {
    std::error_code ignored;
    const bool is_trace = word == "-" || exists(std::filesystem::symlink_status(word, ignored)) ||
                          (!has_events() && word.find('=') == std::string::npos);
    (is_trace ? events_.traces : scripts_.arguments).push_back(word);
  }

  void validate() const override {
    if (scripts_.list.empty() && !scripts_.arguments.empty()) {
      throw UsageError(fmt::format("there is no trace `{}`, and no script to give it to",
                                   scripts_.arguments[0]));
    }
    QueryingCommand::validate();
    if (!has_events()) {
      throw UsageError("`dtq view` needs a trace");
    }
    if (!has_path_) {
      throw UsageError("`dtq view` needs -o FILE, or `-o -` for standard output");
    }
  }

 private:
  bool has_events() const { return !events_.traces.empty() || events_.live; }
  void ask(Query& query) override { query.view(scripts_, extras_, pair_by_); }

  bool has_path_ = false;
};

}  // namespace

SubcommandEntry view_command() {
  return {"view",
          "-o PAGE [-n TEXT | -s SCRIPT] TRACE... | EVENTS",
          "draw a trace, and a script's results, on one HTML page",
          {"dtq view run.dtq -o run.html", "dtq view -c ./app --samples 997 --stacks -o app.html"},
          make_subcommand<ViewCommand>};
}

}  // namespace dtq
