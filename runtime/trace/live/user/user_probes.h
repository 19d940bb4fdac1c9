// Probes in the code of processes: pidN:MODULE:FUNCTION:entry|return, and USDT's PROVIDERN:::NAME.
//
// A site is attached only once its file is mapped, since only then does the kernel say whether it
// can probe that instruction. It is attached for one process at a time: a probe on the whole file
// would put breakpoints in every process of the machine that has it.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/probe.h"
#include "runtime/base/word.h"
#include "runtime/trace/live/captures.h"
#include "runtime/trace/live/request.h"
#include "runtime/trace/live/target.h"
#include "runtime/trace/live/user/site_table.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/trace_report.h"
#include "runtime/trace/providers/row_writer.h"

namespace dtq::live {

class UserProbes final : public SiteSource {
 public:
  UserProbes(RowWriter& rows, Target target)
      : rows_(&rows),
        target_(std::move(target)),
        report_(&rows.source().report),
        sites_(*report_) {}

  // As Discovery::discover.
  bool discover(const ProbeName& pattern);
  void start(const Captures& captures, Request& request);

  NewSites find_new_sites(std::int32_t pid) override;
  void forget(std::int32_t pid) override { processes_.erase(pid); }

  const user::Site& site_of(const Event& event) const { return sites_[event.word(0)]; }
  void fire(const Event& event, const Moment& moment);

  void note_child_of(std::int32_t pid);
  // For a description of one process that has had children: what to write for those too.
  std::optional<std::string> advice(std::string_view description) const;
  // Tells of descriptions that have waited in vain.
  void finish();

 private:
  using File = user::SiteTable::File;

  struct Description {
    ProbeName pattern;
    // Nothing for a glob, which is of every traced process.
    std::optional<std::int32_t> pid;
    bool is_awaited = false;
    bool has_matched = false;
    bool has_children = false;
  };

  struct Process {
    // By name and inode. Null if it is not ELF.
    std::map<std::pair<std::string, std::uint64_t>, File*> files;
    // An attachment outlasts an exec, so these only grow.
    std::set<const File*> probed;
    std::set<const File*> stopped;
    // By the file's name and the place in it.
    std::set<std::pair<std::string, std::uint64_t>> semaphores;
    bool may_throw = false;
    // Those of `probed` that were not mapped when their return probes were taken away.
    std::set<const File*> lacks_returns;
  };

  std::optional<Description> describe(const ProbeName& pattern) const;
  void require_traced(const Description& description) const;
  bool is_command(std::int32_t pid) const {
    return target_.command != nullptr && pid == target_.pid;
  }
  bool matches_any_probe(const ProbeName& pattern) const;
  bool offer_sites(Description& description);
  const Signature* signature_for(const user::Site& site);
  ProbeId offer(std::int32_t pid, std::size_t id);
  const std::vector<user::StopSite>& stops_in(File& file) const;
  void request_first_stop(std::vector<UserSite>& sites);
  void request_sites(std::int32_t pid, const user::ProcessFile& mapped, File& file,
                     bool only_returns, std::vector<UserSite>& sites);
  void request_site(std::int32_t pid, std::size_t id, const Probe& probe,
                    const user::ProcessFile& mapped, std::vector<UserSite>& sites);

  RowWriter* rows_;
  Target target_;
  TraceReport* report_;
  user::SiteTable sites_;
  std::vector<Description> descriptions_;
  bool follows_children_ = false;
  std::map<std::int32_t, Process> processes_;
  std::map<std::vector<std::string>, const Signature*> signatures_;
  // By process and site. A probe that no description has asked for yet is added when it fires.
  boost::unordered_flat_map<std::pair<std::int32_t, std::size_t>, ProbeId> probes_;

  // By thread, stack pointer and probe.
  std::set<std::tuple<std::int32_t, Word, ProbeId>> open_calls_;

  std::optional<Captures> captures_;
  Word copy_size_ = 0;
  // Each is argN and args[N].
  std::vector<std::array<Column, 2>> arguments_;
};

}  // namespace dtq::live
