#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "driver/cli/choices.h"
#include "runtime/trace/live/command.h"

namespace dtq {
namespace {

// "run" for traces/run.json.gz, or for the command ./run.
std::string stem_of(const std::string& path) {
  const std::string name = std::filesystem::path(path + "/").parent_path().filename();
  const std::string stem = name.substr(0, name.find('.'));
  return stem.empty() || stem.starts_with('-') ? "trace" : stem;
}

bool is_free_or_page(const std::string& path) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::symlink_status(path, ignored);
  std::string start(1024, '\0');
  if (is_regular_file(status)) {
    std::ifstream(path).read(start.data(), std::ssize(start));
  }
  return !exists(status) || start.find("<title>dtq</title>") != std::string::npos;
}

class ViewCommand final : public QueryingCommand {
 public:
  std::vector<FlagGroup> flags() override {
    const auto set_path = [this](const std::string& path) {
      has_path_ = !path.empty();
      output_path_ = path == "-" ? "" : path;
    };
    return {
        {"The page",
         {{"-o", "FILE",
           "the HTML file, or - for standard output; else it is named after the input", set_path},
          pairing_flag()}},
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
    bare_traces_ += is_trace ? 1 : 0;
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
    if (is_comparison() && (extras_.has_any() || !events_.clock_offsets.empty())) {
      throw UsageError("two traces are compared as they are; to merge them, give each with -r");
    }
  }

  int run(Console& console) override {
    if (has_path_) {
      return QueryingCommand::run(console);
    }
    // An earlier page is replaced, but nothing else is.
    const std::string stem = page_stem();
    output_path_ = stem + ".html";
    for (int number = 2; !is_free_or_page(output_path_); ++number) {
      output_path_ = fmt::format("{}-{}.html", stem, number);
    }
    const int status = QueryingCommand::run(console);
    console.tell(Severity::note, "the page is in " + output_path_);
    return status;
  }

 private:
  bool has_events() const { return !events_.traces.empty() || events_.live; }
  bool is_comparison() const { return bare_traces_ == 2 && events_.traces.size() == 2; }

  std::string page_stem() const {
    if (is_comparison()) {
      return fmt::format("{}-to-{}", stem_of(events_.traces[0]), stem_of(events_.traces[1]));
    }
    if (!events_.pids.empty()) {
      return fmt::format("process-{}", events_.pids[0]);
    }
    if (!events_.command.empty()) {
      return stem_of(live::split_command(events_.command)[0]);
    }
    return stem_of(events_.traces.empty() ? "" : events_.traces[0]);
  }

  Events events() const override {
    return is_comparison() ? events_.events({events_.traces[0]}) : QueryingCommand::events();
  }

  void ask(Query& query) override {
    if (is_comparison()) {
      query.view_difference(events_.events({events_.traces[1]}), scripts_, pair_by_);
    } else {
      query.view(scripts_, extras_, pair_by_);
    }
  }

  bool has_path_ = false;
  // Those that came without -r.
  std::size_t bare_traces_ = 0;
};

}  // namespace

SubcommandEntry view_command() {
  return {"view",
          "[-o PAGE] [-n TEXT | -s SCRIPT] TRACE | OLD NEW | EVENTS",
          "draw a trace, or how two differ, on one HTML page",
          {"dtq view run.dtq", "dtq view before.dtq after.dtq -s syscall_time",
           "dtq view --samples 997 --stacks -o app.html -- ./app"},
          make_subcommand<ViewCommand>};
}

}  // namespace dtq
