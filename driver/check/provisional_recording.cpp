#include "driver/check/provisional_recording.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "driver/check/whole_file.h"
#include "driver/default_recording.h"
#include "driver/open_plan.h"
#include "runtime/sources/recording/section.h"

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

// Renumbers one plan's columns and slots for another.
class PlanMerger {
 public:
  PlanMerger(CapturePlan& plan, const CapturePlan& more) {
    for (const Field& field : more.columns) {
      columns_.push_back(add_column(plan, field));
    }
    for (const Enabling& enabling : plan.enablings) {
      for (const SavedValue& save : enabling.saves) {
        first_slot_ = std::max(first_slot_, save.slot + 1);
      }
    }
  }

  // The script's own pointers come first. Without a slot, a path is kept at the call's entry only.
  Enabling renumbered(const Enabling& from) const {
    Enabling to = {from.pattern, mask(from.columns), from.memory, mask(from.numeric_columns)};
    to.is_library = true;
    for (SavedValue save : from.saves) {
      save.slot += first_slot_;
      if (save.slot < SavedValue::slots && renumber(save.value)) {
        to.saves.push_back(std::move(save));
      }
    }
    for (MemoryRead read : from.reads) {
      if (renumber(read.address) && renumber(read.size)) {
        to.reads.push_back(std::move(read));
      }
    }
    return to;
  }

 private:
  ColumnMask mask(ColumnMask old) const {
    ColumnMask result = 0;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      result |= (old & Column(i).mask()) != 0 ? columns_[i].mask() : 0;
    }
    return result;
  }

  bool renumber(EventValue& value) const {
    if (value.base == EventValue::Base::field) {
      value.index = columns_[value.index].index();
    } else if (value.base == EventValue::Base::saved) {
      value.index += first_slot_;
      return value.index < SavedValue::slots;
    }
    return true;
  }

  std::vector<Column> columns_;
  std::size_t first_slot_ = 0;
};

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

void widen_plan(CapturePlan& plan, const CapturePlan& more) {
  const PlanMerger merger(plan, more);
  for (const Enabling& enabling : more.enablings) {
    plan.enablings.push_back(merger.renumbered(enabling));
  }
  plan.reads_ids |= more.reads_ids;
  plan.reads_execname |= more.reads_execname;
  plan.reads_timestamp |= more.reads_timestamp;
  plan.reads_symbols |= more.reads_symbols;
}

}  // namespace dtq::check
