#include "runtime/trace/formats/recording/writer.h"

#include <algorithm>
#include <utility>

#include "runtime/trace/formats/recording/section.h"

namespace dtq::recording {
namespace {

using namespace std::chrono_literals;

// So a recorder that is killed loses less than a second.
constexpr auto longest_wait = 500ms;
constexpr auto look_interval = 100ms;

bool has_doubles(const ProbeTable& probes) {
  return std::ranges::any_of(probes.signatures, [](const auto& entry) {
    return std::ranges::count(entry.second.fields, FieldType::real, &Field::type) > 0;
  });
}

}  // namespace

Writer::Writer(OutputFile file, int compression, const Facts& facts, const ProbeTable& probes)
    : file_(std::move(file)), packer_(compression) {
  std::string& out = file_.text() = file_preamble();
  put_section(out, packer_, SectionKind::facts, true, encode(facts));
  put_probes(probes);
  file_.flush();
  thread_ = std::thread([this] { work(); });
}

Writer::~Writer() {
  close();
}

Instalment& Writer::hold() {
  const std::scoped_lock lock(mutex_);
  is_held_ = true;
  return *growing_;
}

void Writer::release() {
  std::unique_lock lock(mutex_);
  if (growing_->chunk.is_full() || is_due()) {
    changed_.wait(lock, [&] { return !ready_ || failure_; });
    hand_over();
  }
  is_held_ = false;
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

void Writer::finish() {
  close();
  if (failure_) {
    std::rethrow_exception(failure_);
  }
  std::string& out = file_.text();
  put_section(out, packer_, SectionKind::end, true, "");
  file_.flush();
}

bool Writer::is_due() const {
  return Clock::now() - last_handed_over_ >= longest_wait;
}

void Writer::hand_over() {
  ready_ = std::exchange(growing_, std::make_unique<Instalment>());
  last_handed_over_ = Clock::now();
  changed_.notify_all();
}

void Writer::close() {
  if (!thread_.joinable()) {
    return;
  }
  {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !ready_ || failure_; });
    ready_ = std::move(growing_);
    is_closing_ = true;
    changed_.notify_all();
  }
  thread_.join();
}

void Writer::work() {
  std::unique_lock lock(mutex_);
  while (!failure_ && (ready_ || !is_closing_)) {
    if (!ready_ && !is_held_ && is_due()) {
      hand_over();
    }
    if (!ready_) {
      changed_.wait_for(lock, look_interval);
      continue;
    }
    std::unique_ptr<Instalment> instalment = std::move(ready_);
    changed_.notify_all();
    lock.unlock();
    std::exception_ptr failure;
    try {
      write(*instalment);
    } catch (...) {
      failure = std::current_exception();
    }
    instalment.reset();
    lock.lock();
    failure_ = failure;
  }
  changed_.notify_all();
}

// A reader that knows no doubles would leave them out. A section that it cannot know stops it.
void Writer::put_probes(const ProbeTable& probes) {
  if (!has_doubles_ && has_doubles(probes)) {
    has_doubles_ = true;
    put_section(file_.text(), packer_, SectionKind::doubles, true, "");
  }
  put_section(file_.text(), packer_, SectionKind::probes, true, encode(probes));
}

void Writer::write(const Instalment& instalment) {
  std::string& out = file_.text();
  if (!instalment.probes.empty()) {
    put_probes(instalment.probes);
  }
  if (!instalment.symbols.empty()) {
    put_section(out, packer_, SectionKind::symbols, false, encode(instalment.symbols));
  }
  if (!instalment.report.empty()) {
    put_section(out, packer_, SectionKind::report, true, instalment.report);
  }
  if (instalment.chunk.has_content()) {
    instalment.chunk.put(out, packer_);
  }
  file_.flush();
}

}  // namespace dtq::recording
