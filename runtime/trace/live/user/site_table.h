// The files of the traced processes, and the sites that descriptions name in them. Each file is
// searched once, however many processes have it. So a site's provider lacks the process's id.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "runtime/abi/probe.h"
#include "runtime/trace/live/user/process_files.h"
#include "runtime/trace/live/user/program_file.h"
#include "runtime/trace/live/user/site_finder.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::live::user {

class SiteTable {
 public:
  struct File {
    std::string module;
    // Let go of by close_if_unused().
    std::optional<ProgramFile> program;
    // Whether it has code that catches exceptions.
    bool may_throw = false;
    // By offset and kind; the value is a site's id.
    std::multimap<std::pair<std::uint64_t, bool>, std::size_t> sites = {};
    std::optional<std::vector<StopSite>> stops = {};
  };

  explicit SiteTable(TraceReport& report) : report_(&report) {}

  // Has all files searched for it, those to come too.
  void add_pattern(const ProbeName& pattern);
  // Null if the file is not ELF.
  File* meet(const ProcessFile& mapped);
  // Once all patterns have been added. A build may run thousands of programs.
  static void close_if_unused(File& file);

  const Site& operator[](std::size_t id) const { return sites_[id]; }
  // The sites that stand for a return where exceptions may be thrown; see FunctionExit.
  const std::vector<std::size_t>& exits_for(std::size_t id, File& file);

 private:
  void search(File& file, const ProbeName& pattern);

  TraceReport* report_;
  std::vector<ProbeName> patterns_;
  // By device, inode and time of the last change.
  std::map<std::tuple<std::uint64_t, std::uint64_t, std::int64_t, std::int64_t>, File> files_;
  std::deque<Site> sites_;
  std::map<std::size_t, std::vector<std::size_t>> exits_;
};

}  // namespace dtq::live::user
