// Probes in the code of processes: pidN:MODULE:FUNCTION:entry|return, and USDT's PROVIDERN:::NAME.
//
// A site is attached only once its file is mapped, since only then does the kernel say whether it
// can probe that instruction.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/trace/live/backend.h"
#include "runtime/trace/live/captures.h"
#include "runtime/trace/live/user/process_files.h"
#include "runtime/trace/live/user/site_finder.h"
#include "runtime/trace/providers/provider.h"

namespace dtq::live {

class UserProbes {
 public:
  UserProbes(Catalogue& catalogue, const Signature& context, const Target& target,
             TraceReport& report);

  // As Discovery::discover.
  bool discover(const ProbeName& pattern);
  void start(ProbeFilter& filter, const Captures& captures, Request& request);
  const user::Site& site_of(const Event& event) const { return sites_[event.word(0)].site; }
  void fire(const Event& event, const Moment& moment, Batch& batch);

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

  Catalogue* catalogue_;
  const Signature* context_;
  Target target_;
  TraceReport* report_;
  std::map<std::int32_t, Process> processes_;
  std::vector<OfferedSite> sites_;
  std::map<std::vector<std::string>, const Signature*> signatures_;

  // By thread, stack pointer and probe.
  std::set<std::tuple<std::int32_t, Word, ProbeId>> open_calls_;

  std::optional<Captures> captures_;
  Word copy_size_ = 0;
  std::optional<RowWriter> writer_;
  std::vector<ArgumentColumns> arguments_;
  // For each argument, the columns that hold it.
  std::vector<ColumnMask> masks_;
};

}  // namespace dtq::live
