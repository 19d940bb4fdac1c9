#include "runtime/trace/formats/profiles/call_tree.h"

#include "runtime/trace/formats/profiles/profile_reader.h"

namespace dtq::profiles {
namespace {

class TreeReader final : public ProfileReader {
 public:
  TreeReader(Input input, const SourceContext& context, std::string format, ReadTree read)
      : ProfileReader(std::move(input), context, std::move(format)),
        tree_(read(source(), report())) {
    Wide total = 0;
    for (const CallTree::Thread& thread : tree_.threads) {
      for (const CallTree::Sample& sample : thread.samples) {
        total += sample.count;
      }
    }
    writer().offer_samples(total);
    if (tree_.is_timed) {
      set_timed();
    }
  }

 private:
  bool read_next(EventBlock& events) override {
    while (thread_ < tree_.threads.size() && next_ == tree_.threads[thread_].samples.size()) {
      ++thread_;
      next_ = 0;
    }
    if (thread_ == tree_.threads.size()) {
      return false;
    }
    const CallTree::Thread& thread = tree_.threads[thread_];
    const CallTree::Sample& sample = thread.samples[next_];
    if (next_++ == 0) {
      SampleWriter::name_thread(thread.task, thread.name, sample.time, events);
    }
    if (std::exchange(spelt_, sample.node) != sample.node) {
      stack_.begin(writer().wants_stacks());
      tree_.spell(sample.node, stack_);
    }
    writer().add_sample(
        {sample.time, thread.task, stack_.text(), sample.count, sample.weight, thread.unit},
        events);
    events.complete_until(key_of(sample.time));
    return true;
  }

  CallTree tree_;
  std::size_t thread_ = 0;
  std::size_t next_ = 0;
  // The stack of the node `spelt_`.
  StackText stack_;
  std::uint32_t spelt_ = CallTree::none;
};

}  // namespace

// In a damaged file, the callers can go round in a circle.
void CallTree::spell(std::uint32_t node, StackText& stack) const {
  for (std::size_t depth = 0; node != none && depth < nodes.size() && !stack.is_done(); ++depth) {
    const auto [caller, frame] = nodes[node];
    if (frame >= frames.size()) {
      stack.add_unknown();
    } else if (!frames[frame].empty()) {
      stack.add({}, frames[frame]);
    }
    node = caller;
  }
}

std::unique_ptr<Reader> open_tree(Input input, const SourceContext& context, std::string format,
                                  ReadTree read) {
  return std::make_unique<TreeReader>(std::move(input), context, std::move(format), read);
}

}  // namespace dtq::profiles
