#include "driver/check/provisional_recording.h"

#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "driver/record/default_recording.h"
#include "runtime/base/output/whole_file.h"
#include "runtime/trace/formats/recording/section.h"

namespace dtq::check {

ProvisionalRecording::ProvisionalRecording(std::string path) : path_(std::move(path)) {
  require_own_kind(path_, recording::file_magic, "recording");
  file_ = make_nameless_file(path_);
}

std::string ProvisionalRecording::present_path() const {
  return fmt::format("/proc/self/fd/{}", file_.get());
}

EventOrigin ProvisionalRecording::take_in(EventOrigin origin, const StopRequest& stop) const {
  origin = recorded(std::move(origin), {.path = present_path(), .may_overwrite = true}, false);
  if (origin.traces.empty()) {
    return origin;
  }
  const TimeWindow window = std::exchange(origin.window, {});
  // For the window's dates.
  const ReadOptions dates = {.date_order = origin.read_options.date_order,
                             .time_zone = origin.read_options.time_zone,
                             .year = origin.read_options.year};
  // Its losses and notices are stored, and are told when it is read.
  Session session(std::move(origin), stop, [](Severity /*severity*/, std::string_view /*text*/) {});
  record_without_script(session, {}, {});
  return {.traces = {present_path()}, .read_options = dates, .window = window};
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
