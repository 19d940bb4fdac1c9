#include "runtime/trace/live/python/unprivileged_samples.h"

#include "runtime/trace/model/notice.h"

namespace dtq::live::python {
namespace {

constexpr Time between_examinations = 20'000'000;
// A script may start one short Python program after another.
constexpr Time readers_linger = 1'000'000'000;

}  // namespace

void UnprivilegedSamples::watch(const SampledEvent& event) {
  CpuEvents& events = events_.try_emplace(event.cpu, event.cpu, event.ring).first->second;
  events.counters.push_back(event.counter);
  events.layouts[event.id] = event.layout;
}

std::string UnprivilegedSamples::take_frames(const EventHeader& sample, Word /*program_counter*/) {
  const auto reader = readers_.find(sample.cpu);
  const std::optional<std::string> frames =
      reader != readers_.end() ? reader->second.take_frames(sample) : std::nullopt;
  if (frames && Event(frames->data()).part(python_frame_part)) {
    pythons_.insert(sample.pid);
  }
  if (pythons_.contains(sample.pid)) {
    ++taken_;
    missed_ += frames ? 0 : 1;
  } else if (!frames && sample.time > last_examination_ + between_examinations) {
    last_examination_ = sample.time;
    examine(sample.task());
  }
  return frames.value_or("");
}

// The thread may be running, so the frames only show that there are some.
void UnprivilegedSamples::examine(TaskId thread) {
  std::vector<Part> parts;
  frames_.add_frames(thread.tid, find_descriptor(thread.tid), parts);
  if (!parts.empty()) {
    pythons_.insert(thread.pid);
  }
}

void UnprivilegedSamples::note_code(std::int32_t pid, std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (name.starts_with("python") || name.starts_with("libpython")) {
    pythons_.insert(pid);
  }
}

void UnprivilegedSamples::settle(Time now) {
  if (!pythons_.empty()) {
    last_python_ = now;
    for (const auto& [cpu, events] : events_) {
      readers_.try_emplace(cpu, *request_, events);
    }
  } else if (now > last_python_ + readers_linger) {
    readers_.clear();
  }
  if (missed_ > 100 && missed_ > taken_ / 5) {
    report_->add_notice(Notice::remark(
        "python-frames-missed",
        "many samples lack their Python frames, since the thread ran on before dtq could read "
        "them; as root, none does"));
  }
}

}  // namespace dtq::live::python
