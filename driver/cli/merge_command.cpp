#include "driver/cli/console_session.h"
#include "driver/cli/parts_choice.h"
#include "driver/cli/subcommand.h"
#include "driver/parts/conclude.h"
#include "driver/parts/partial_file.h"

namespace dtq {
namespace {

class MergeCommand final : public Subcommand {
 public:
  std::vector<FlagGroup> flags() override {
    FlagGroup output = output_.flags();
    output.flags.push_back(parts_.partial_flag());
    return {output, scripts_.flags()};
  }

  void add_word(const std::string& word) override { paths_.push_back(word); }

  void validate() const override {
    if (paths_.empty()) {
      throw UsageError("`dtq merge` needs files that --partial has written");
    }
  }

  int run(Console& console) override {
    const std::vector<std::string> paths = parts::expand_folders(paths_);
    scripts_.protect(paths, output_.path);
    scripts_.protect(paths, parts_.partial_path);
    OutputFile file = parts_.open_output(output_, console);
    parts::JoinedOutput output(file, output_.format, messenger_of(console));
    parts::PartialState all;
    for (const std::string& path : paths) {
      add(path, all, console);
    }
    if (!scripts_.scripts.empty() && !all.inputs.empty() &&
        !parts::has_same_scripts(scripts_.request(), all.request)) {
      throw Error("the parts were made by another script; they hold it, so none need be given");
    }
    const int status = parts_.finish(all, parts::stored_script(all, scripts_.options), output);
    file.commit();
    return status;
  }

 private:
  static void add(const std::string& path, parts::PartialState& all, Console& console) {
    try {
      const std::unique_ptr<parts::PartialState> part = parts::read_partial(path, StopRequest());
      all.merge(*part);
      for (const Doubt& doubt : part->doubts) {
        console.tell(Severity::warning, fmt::format("{}: {}", path, doubt.text));
      }
      for (const std::string& text : part->left_out) {
        console.tell(Severity::error, fmt::format("{} lacks an input: {}", path, text));
      }
    } catch (const Error& error) {
      console.tell(Severity::error, parts::leave_out(all, path, error.what()));
    }
  }

  std::vector<std::string> paths_;
  ScriptChoice scripts_;
  OutputChoice output_;
  PartsChoice parts_;
};

}  // namespace

SubcommandEntry merge_command() {
  return {"merge",
          "[FLAGS] PART...",
          "join the files of --partial, and run their script's END",
          {"dtq -s calls.d --each --partial 1.part monday/", "dtq merge *.part"},
          make_subcommand<MergeCommand>};
}

}  // namespace dtq
