#include "driver/cli/console_session.h"
#include "driver/cli/event_choice.h"
#include "driver/cli/output_choice.h"
#include "driver/cli/parts_choice.h"
#include "driver/cli/subcommand.h"
#include "driver/inspect/probe_list.h"

namespace dtq {
namespace {

class QueryCommand final : public Subcommand {
 public:
  std::vector<FlagGroup> flags() override {
    return {scripts_.flags(),
            events_.flags(),
            output_.flags(),
            parts_.flags(),
            {"In place of a run",
             {{"-e", "", "compile, but do not run", sets(only_compiles_)},
              {"-l", "", "list the probes, or those that the script matches", sets(lists_)},
              {"-v", "", "with -l, list their fields too", sets(is_verbose_)}}},
            events_.reading_flags()};
  }

  void add_word(const std::string& word) override { scripts_.macro_arguments.push_back(word); }

  void validate() const override {
    if (!lists_) {
      scripts_.require_script("dtq -s count_syscalls -r TRACE");
    }
    if (lists_ && output_.format != ResultFormat::text) {
      throw UsageError("-l lists probes as text only");
    }
    if (parts_.is_chosen() && (lists_ || only_compiles_)) {
      throw UsageError("--each and --partial run a script, so they cannot go with -l or -e");
    }
    events_.validate(scripts_);
    parts_.validate(scripts_, events_);
  }

  int run(Console& console) override {
    if (parts_.is_chosen()) {
      return parts_.run(scripts_, events_, output_, console);
    }
    scripts_.protect(events_.origin.inputs(), output_.path);
    CompileRequest request = scripts_.request();
    ConsoleSession session(output_.shield(events_.origin), console);
    if (lists_) {
      print(output_.path, console, list(*session, std::move(request)));
      return 0;
    }
    session->compile(std::move(request));
    if (only_compiles_) {
      return 0;
    }
    OutputFile output = open_output(output_.path, console, output_.format);
    const int status = status_of(session.run(output, output_.format));
    const bool is_document = output_.format != ResultFormat::text && !output_.path.empty();
    const bool is_unfinished = is_document && session->trace().was_stopped();
    end_conversion(output, is_unfinished, events_.origin, console);
    return is_unfinished ? std::max(status, status::untrusted) : status;
  }

 private:
  std::string list(Session& session, CompileRequest request) const {
    const bool has_script = !request.scripts.empty();
    if (has_script && !session.trace().info().is_live) {
      session.trace().discover_all(request.options);  // a log looks no further than a script needs
    }
    request.skips_code = true;
    session.compile(std::move(request));
    const std::vector<ProbeId> probes = matching_probes(
        session.catalogue(), has_script ? session.own_enablings() : std::vector<Enabling>(1));
    return list_probes(session.catalogue(), probes, is_verbose_);
  }

  ScriptChoice scripts_;
  EventChoice events_;
  OutputChoice output_;
  PartsChoice parts_;
  bool only_compiles_ = false;
  bool lists_ = false;
  bool is_verbose_ = false;
};

}  // namespace

SubcommandEntry query_command() {
  return {"",
          "[FLAGS] -n TEXT | -s SCRIPT [EVENTS] [NAME=VALUE | ARGUMENT]...",
          "run DTrace's D language over recorded traces and running processes",
          {"dtq -s count_syscalls -c 'make -j4'",
           "dtq -n 'syscall::openat:entry { @[copyinstr(arg1)] = count(); }' -r app.strace",
           "strace -f -ttt -T ./app 2>&1 | dtq -s count_syscalls -r -"},
          make_subcommand<QueryCommand>};
}

}  // namespace dtq
