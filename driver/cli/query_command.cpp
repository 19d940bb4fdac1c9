#include <algorithm>

#include "compiler/parameters.h"
#include "driver/cli/choices.h"

namespace dtq {
namespace {

class QueryCommand final : public PartsCommand {
 public:
  std::vector<FlagGroup> flags() override {
    return {scripts_.flags(),
            events_.flags(),
            output_flags(),
            parts_flags(),
            {"In place of a run",
             {{"-e", "", "compile, but do not run", sets(only_compiles_)},
              {"-l", "", "list the probes, or those that the script matches", sets(lists_)},
              {"-v", "", "with -l, list their fields too", sets(is_verbose_)}}},
            events_.reading_flags()};
  }

  void validate() const override {
    if (!lists_ && !takes_each_ && events_.traces.empty()) {
      scripts_.require_script("dtq -s count_syscalls -r TRACE");
    }
    if (runs_in_parts() && (lists_ || only_compiles_)) {
      throw UsageError("--each and --partial run a script, so they cannot go with -l or -e");
    }
    PartsCommand::validate();
  }

 private:
  bool runs_in_parts() const { return takes_each_ || !partial_path_.empty(); }

  // A word that sets no parameter is more likely a second trace than an argument.
  bool runs_default_script() const override {
    const auto is_setting = [](const std::string& word) { return assigned_name(word).has_value(); };
    return !lists_ && (takes_each_ || std::ranges::all_of(scripts_.arguments, is_setting));
  }

  void ask(Query& query) override {
    if (runs_in_parts()) {
      run_in_parts(query);
    } else if (lists_) {
      query.list_probes(scripts_, is_verbose_);
    } else {
      query.compile(scripts_);
      if (!only_compiles_) {
        query.run();
      }
    }
  }

  bool only_compiles_ = false;
  bool lists_ = false;
  bool is_verbose_ = false;
};

}  // namespace

SubcommandEntry query_command() {
  return {"",
          "[FLAGS] [-n TEXT | -s SCRIPT] [EVENTS] [NAME=VALUE | ARGUMENT]... [-- COMMAND...]",
          "run DTrace's D language over recorded traces and running processes",
          {"dtq -r perf.data", "dtq -s count_syscalls -- make -j4",
           "dtq -s dtruss call=%file failed=1 -- ./app", "dtq -s top -p 4242 --for 1m",
           "dtq -n 'syscall::openat:entry { @[copyinstr(arg1)] = count(); }' -r app.strace",
           "strace -f -ttt -T ./app 2>&1 | dtq -s count_syscalls -r -"},
          make_subcommand<QueryCommand>};
}

}  // namespace dtq
