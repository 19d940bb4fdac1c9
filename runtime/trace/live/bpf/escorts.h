// Keeps a process from running code that has no probes yet.
//
// A thread that comes to a Stop spins in the kernel, where no signal shows and nothing is left to
// undo if dtq is killed. Each such thread gets an escort, which is a thread of dtq's that has the
// sites attached and then lets it go.
//
// No BPF program can hold a new process, so where children are followed the escort is also the
// thread's tracer, from the stop until the fork or the exec is over. The kernel then stops the
// child before its first instruction. A thread that sleeps in such a stop also holds none of the
// locks that attaching a probe for another process needs, as one that spins does before Linux 6.12.
#pragma once

#include <cstdint>
#include <future>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "runtime/base/file_descriptor.h"
#include "runtime/trace/live/bpf/programs.h"

namespace dtq::live::bpf {

// What the thread that attaches sites is asked to do about a process.
struct Errand {
  enum class Kind : std::uint8_t {
    // Attach what it lacks, and then set `done`.
    attach,
    // The same, but it has not waited.
    attach_late,
    // Its attachments are of no more use.
    forget,
  };

  Kind kind;
  std::int32_t pid;
  std::promise<void> done = {};
};

class Escorts {
 public:
  Escorts(Programs& programs, bool follows_children);
  Escorts(const Escorts&) = delete;
  Escorts& operator=(const Escorts&) = delete;
  // Lets all threads go, and no other waits after that.
  ~Escorts();

  // Readable while there are errands.
  int doorbell() const { return doorbell_.get(); }
  std::vector<Errand> take_errands();

 private:
  void dispatch();
  void escort(const Summons& summons);
  void see_through_call(const Summons& summons);
  std::future<void> post(Errand::Kind kind, std::int32_t pid);
  void have_sites_attached(std::int32_t pid);
  bool is_closing() const { return std::atomic_ref(shared_->is_closing) != 0; }

  Shared* shared_;
  bool follows_children_;
  int summons_map_;
  Ring summonses_;
  FileDescriptor doorbell_;
  FileDescriptor closing_bell_;
  std::mutex mutex_;
  std::vector<Errand> errands_;
  // The dispatcher's own.
  std::list<std::future<void>> escorts_;
  std::thread dispatcher_;
};

}  // namespace dtq::live::bpf
