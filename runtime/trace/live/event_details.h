// The stacks, the memory and the other facts that come with a live event.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <deque>
#include <string>
#include <vector>

#include "runtime/trace/live/abilities.h"
#include "runtime/trace/live/event_queue.h"
#include "runtime/trace/live/request.h"
#include "runtime/trace/providers/provider.h"
#include "runtime/trace/symbols/symbolizer.h"

namespace dtq::live {

class EventDetails final : public Circumstances {
 public:
  // What every live probe has.
  static Signature context(const Abilities& abilities);

  EventDetails(symbols::Symbolizer& symbolizer, const CapturePlan& plan, Request& request);

  // Whether the script reads any of this.
  bool is_needed() const { return is_needed_; }

  bool wants_user_stacks() const { return static_cast<bool>(user_stack_); }

  // The event that is about to fire. `argument_vector` is the word that is its argv, if it has one.
  void set_event(const Event& event, std::string_view bytes,
                 std::optional<std::size_t> argument_vector);

  // For a function that has returned by now: DTrace's stack still begins in it.
  void set_returning_function(const ProbeName& probe) {
    returning_frame_ = Symbol{probe.module, probe.function}.text() + '\n';
  }

  void describe(const Moment& moment, const ProbeFilter::Wanted& wanted, Batch& batch) override;

 private:
  struct ThreadDetails {
    std::optional<Word> uid;
    std::optional<Word> gid;
    // Its last switched_out. Its stacks stay as they were then until it runs again.
    std::string departure;
    bool has_exited = false;
  };

  struct Place {
    std::optional<Word> chip;
    Word node;
  };

  void follow(const Event& event, std::string_view bytes);
  void add_stacks(ColumnMask wanted, Batch& batch);
  void note_exit(std::int32_t tid);
  std::string_view kernel_stack(const Event& event);
  std::string_view user_stack(const Event& event);
  void add_memory(Batch& batch) const;
  const Place& place_of(std::int32_t cpu);

  symbols::Symbolizer* symbolizer_;
  Column stack_;
  Column user_stack_;
  Column uid_;
  Column gid_;
  Column chip_;
  Column node_;
  bool is_needed_;

  const Event* event_ = nullptr;
  std::optional<std::size_t> argument_vector_;
  std::string returning_frame_;
  boost::unordered_flat_map<std::int32_t, ThreadDetails> threads_;
  // A thread has a few more events after its exit, so it is forgotten only later.
  std::deque<std::int32_t> exits_;
  boost::unordered_flat_map<std::int32_t, Place> places_;
  std::vector<std::uint64_t> addresses_;
};

}  // namespace dtq::live
