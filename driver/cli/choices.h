// The groups of flags that several commands share, and the library's terms that they fill in.
#pragma once

#include <dtq/dtq.h>

#include <map>

#include "driver/cli/subcommand.h"

namespace dtq {

struct ScriptChoice : Scripts {
  // -n, -s and their kin, alone.
  FlagGroup naming_flags();
  // Those, and the options.
  FlagGroup flags();

  // Throws UsageError.
  void require_script(std::string_view example) const;
  // Whether a script has a $N that has been given no value, and has no default.
  bool lacks_arguments() const;
};

struct EventChoice {
  std::vector<std::string> traces;
  // Of -c, `--`, -p, --cgroup or --all.
  std::optional<Events> live;
  std::string command;
  std::vector<std::int32_t> pids;
  std::optional<std::chrono::nanoseconds> duration;
  // Whether flags() has been asked for.
  bool offers_live = false;
  // By the trace's place.
  std::map<std::size_t, std::chrono::nanoseconds> clock_offsets;
  bool shares_pids = false;
  // Each has one bound, since the two may be on different clocks.
  Window start;
  Window end;
  std::vector<std::pair<std::string, std::string>> reading;

  // -r, and the time window.
  FlagGroup trace_flags();
  // Those, and the ones for running processes.
  FlagGroup flags();
  // For logs and other traces that leave something open.
  FlagGroup reading_flags();

  // With these files, or with none the running processes.
  Events events(const std::vector<std::string>& files) const;
};

// A command that puts one Query to the library.
class QueryingCommand : public Subcommand {
 public:
  void add_word(const std::string& word) override { scripts_.arguments.push_back(word); }
  // They are a command, unless only the script can be meant.
  void add_last_words(const std::vector<std::string>& words) override;
  // That the scripts and the events fit together.
  void validate() const override;
  // Ctrl-C or SIGTERM ends the query in good order. A second one ends the program at once.
  int run(Console& console) override;

 protected:
  virtual Events events() const { return events_.events(events_.traces); }
  virtual bool may_run_command() const {
    return events_.offers_live && !events_.live && events_.traces.empty();
  }
  virtual bool can_stop_early() const { return true; }
  // If no script is given.
  virtual bool runs_default_script() const { return false; }
  virtual void ask(Query& query) = 0;

  FlagGroup output_flags();
  Flag pairing_flag();
  Flag partial_flag();
  FlagGroup extras_flags();

  ScriptChoice scripts_;
  EventChoice events_;
  std::string output_path_;
  ResultFormat format_ = ResultFormat::text;
  std::string pair_by_;
  std::string partial_path_;
  RecordingExtras extras_;

 private:
  Reporting reporting(Console& console) const;
};

// One that can run its script on each of many traces.
class PartsCommand : public QueryingCommand {
 public:
  void validate() const override;

 protected:
  FlagGroup parts_flags();
  Events events() const override;
  bool may_run_command() const override {
    return !takes_each_ && QueryingCommand::may_run_command();
  }
  void run_in_parts(Query& query, std::optional<Team> team = {}) const;

  bool takes_each_ = false;

 private:
  // With --each and no other inputs, the words without a `=` are not the script's but the inputs.
  bool has_bare_inputs() const;

  std::string list_path_;
};

}  // namespace dtq
