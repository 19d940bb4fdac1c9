// The attachments to instructions of processes, as those come, load files and end.
#pragma once

#include <cstdint>
#include <future>
#include <list>
#include <map>
#include <optional>
#include <span>

#include "runtime/trace/live/bpf/attachments.h"
#include "runtime/trace/live/bpf/escorts.h"
#include "runtime/trace/live/event_queue.h"

namespace dtq::live::bpf {

class ProbedProcesses {
 public:
  // Attaches the sites that there are now. All that it is given outlives it. Throws Error.
  ProbedProcesses(Programs& programs, RecipeBook& recipes, const Request& request,
                  EventQueue& queue);
  ProbedProcesses(const ProbedProcesses&) = delete;
  ProbedProcesses& operator=(const ProbedProcesses&) = delete;
  ~ProbedProcesses();

  // Attaches what the process lacks. Says whether it may have missed any probe until now.
  bool attach(std::int32_t pid);

  // Readable when serve() should be called.
  int doorbell() const { return escorts_->doorbell(); }
  void serve();

 private:
  void attach_sites(std::int32_t pid, std::span<const UserSite> sites);
  void forget(std::int32_t pid);

  Programs* programs_;
  RecipeBook* recipes_;
  SiteSource* source_;
  EventQueue* queue_;
  std::map<std::int32_t, UserLinks> links_;
  // Closing a link waits for the kernel's readers, which takes longer than most processes live.
  std::list<std::future<void>> closers_;
  std::optional<Escorts> escorts_;
};

}  // namespace dtq::live::bpf
