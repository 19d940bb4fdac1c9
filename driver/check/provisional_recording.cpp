#include "driver/check/provisional_recording.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "driver/record/default_recording.h"
#include "driver/record/open_plan.h"
#include "runtime/base/output/whole_file.h"
#include "runtime/trace/formats/recording/section.h"

namespace dtq::check {
namespace {

void require_replaceable(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
    return;
  }
  std::ifstream file(path, std::ios::binary);
  std::string head(recording::file_magic.size(), '\0');
  file.read(head.data(), std::ssize(head));
  if (!file.is_open() || (file.gcount() > 0 && head != recording::file_magic)) {
    throw Error(fmt::format("{} exists and is no recording, so it is not replaced", path));
  }
}

}  // namespace

ProvisionalRecording::ProvisionalRecording(std::string path) : path_(std::move(path)) {
  require_writable(path_);
  require_replaceable(path_);
  file_ = make_nameless_file(path_);
}

std::string ProvisionalRecording::present_path() const {
  return fmt::format("/proc/self/fd/{}", file_.get());
}

EventOrigin ProvisionalRecording::attach_to(EventOrigin origin) const {
  origin.recording = {
      .path = present_path(), .may_overwrite = true, .advice = default_recording_advice()};
  return origin;
}

EventOrigin ProvisionalRecording::take_in(EventOrigin origin, const StopRequest& stop) const {
  const TimeWindow window = std::exchange(origin.window, {});
  origin.recording = {.path = present_path(), .may_overwrite = true};
  // Its losses and notices are stored, and are told when it is read.
  Trace trace(std::move(origin), stop, [](Severity /*severity*/, std::string_view /*text*/) {});
  trace.discover_all();
  trace.start(make_open_plan(trace.catalogue(), {{}}));
  trace.read([](const Batch& /*batch*/) {});
  trace.finish();
  return {.traces = {present_path()}, .window = window};
}

void ProvisionalRecording::keep() const {
  replace_file(path_, S_IRUSR | S_IWUSR, [&](OutputFile& copy) {
    std::string block(std::size_t{1} << 20, '\0');
    off_t offset = 0;
    while (const ssize_t count = pread(file_.get(), block.data(), block.size(), offset)) {
      if (count < 0) {
        throw Error(fmt::format("cannot copy the recording to {}: {}", path_, strerror(errno)));
      }
      copy.text().assign(block, 0, count);
      copy.flush();
      offset += count;
    }
  });
}

}  // namespace dtq::check
