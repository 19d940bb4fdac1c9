// Probes in the code of processes: pidN:MODULE:FUNCTION:entry|return, and USDT's PROVIDERN:::NAME.
//
// A site is attached only once its file is mapped, since only then does the kernel say whether it
// can probe that instruction.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/probe.h"
#include "runtime/base/word.h"
#include "runtime/trace/live/backend.h"
#include "runtime/trace/live/captures.h"
#include "runtime/trace/live/request.h"
#include "runtime/trace/live/user/process_files.h"
#include "runtime/trace/live/user/program_file.h"
#include "runtime/trace/live/user/site_finder.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/trace_report.h"
#include "runtime/trace/providers/row_writer.h"

namespace dtq::live {

class UserProbes {
 public:
  UserProbes(RowWriter& rows, const Target& target)
      : rows_(&rows), target_(target), report_(&rows.source().report) {}

  // As Discovery::discover.
  bool discover(const ProbeName& pattern);
  void start(const Captures& captures, Request& request);
  const user::Site& site_of(const Event& event) const { return sites_[event.word(0)].site; }
  void fire(const Event& event, const Moment& moment);

  // Tells of descriptions that have waited in vain.
  void finish();

 private:
  struct File {
    user::ProgramFile program;
    std::string module;
    // By offset and kind; the value is a place in `sites_`.
    std::multimap<std::pair<std::uint64_t, bool>, std::size_t> sites = {};
    bool is_attached = false;
    std::optional<std::uint64_t> waiting_offset = {};
  };

  struct Description {
    ProbeName pattern;
    bool has_matched = false;
  };

  struct Process {
    std::vector<Description> descriptions;
    // By the name that the process has for it. Nothing if it is not ELF.
    std::map<std::string, std::optional<File>> files;
  };

  // What a hit means. The last two are for the exits that functions share; see FunctionExit.
  enum class Hit : std::uint8_t { fires, begins_call, fires_in_call };

  struct OfferedSite {
    user::Site site;
    ProbeId probe;
    std::int32_t pid;
    Hit hit = Hit::fires;
  };

  std::optional<std::int32_t> process_named_by(const ProbeName& pattern) const;
  void require_traced(std::int32_t pid) const;
  bool is_command(std::int32_t pid) const {
    return target_.command != nullptr && pid == target_.pid;
  }
  File* meet(std::int32_t pid, const user::ProcessFile& file);
  void offer(std::int32_t pid, Description& description, File& file);
  const Signature* signature_for(const user::Site& site, std::int32_t pid);
  void request_sites(std::int32_t pid, const user::ProcessFile& mapped, File& file,
                     std::vector<UserSite>& sites);
  bool may_throw(std::int32_t pid);
  std::vector<std::size_t> replace_return(std::size_t id, File& file);
  void request_site(std::size_t id, const user::ProcessFile& mapped, std::vector<UserSite>& sites);
  std::vector<UserSite> sites_of_new_files(bool has_command_run);
  void request_linker_site(std::int32_t pid, Request& request);

  RowWriter* rows_;
  Target target_;
  TraceReport* report_;
  std::map<std::int32_t, Process> processes_;
  std::vector<OfferedSite> sites_;
  std::map<std::vector<std::string>, const Signature*> signatures_;

  // By thread, stack pointer and probe.
  std::set<std::tuple<std::int32_t, Word, ProbeId>> open_calls_;

  std::optional<Captures> captures_;
  Word copy_size_ = 0;
  // Each is argN and args[N].
  std::vector<std::array<Column, 2>> arguments_;
};

}  // namespace dtq::live
