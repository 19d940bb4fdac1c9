#include "driver/cli/choices.h"

namespace dtq {
namespace {

class DumpCommand final : public QueryingCommand {
 public:
  std::vector<FlagGroup> flags() override {
    return {
        scripts_.naming_flags(),
        events_.trace_flags(),
        {"Output",
         {choice_flag("--format", {"text", "json", "chrome"},
                      "a line for each event, or one file that Perfetto's UI opens", dump_format_),
          pairing_flag(),
          {"-o", "FILE", "append to a file; Chrome's format replaces it", sets(output_path_)}}},
        events_.reading_flags()};
  }

  void add_word(const std::string& word) override { events_.traces.push_back(word); }

 private:
  void ask(Query& query) override { query.dump(scripts_, dump_format_, pair_by_); }

  DumpFormat dump_format_ = DumpFormat::text;
};

}  // namespace

SubcommandEntry dump_command() {
  return {
      "dump",
      "[-n DESCRIPTION] [--format FORMAT] TRACE...",
      "print a trace's events",
      {"dtq dump -n 'syscall::openat:' run.dtq", "dtq dump --format chrome run.dtq -o run.json"},
      make_subcommand<DumpCommand>};
}

}  // namespace dtq
