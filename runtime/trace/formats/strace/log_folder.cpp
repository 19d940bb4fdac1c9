#include "runtime/trace/formats/strace/log_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <queue>
#include <tuple>
#include <utility>
#include <vector>

#include "runtime/base/error.h"
#include "runtime/base/input/byte_stream.h"
#include "runtime/trace/formats/strace/survey.h"

namespace dtq::strace {
namespace {

struct Part {
  std::string path;
  LogStart start;
  Time first_time;
};

constexpr std::size_t read_size = std::size_t{16} << 10;

std::vector<std::string> list_files(const std::string& folder) {
  std::vector<std::string> paths;
  try {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.is_regular_file()) {
        paths.push_back(entry.path());
      }
    }
  } catch (const std::filesystem::filesystem_error& failure) {
    throw Error(fmt::format("cannot read {}: {}", folder, failure.code().message()));
  }
  std::ranges::sort(paths);
  return paths;
}

std::optional<Leader> read_first_leader(Input& input) {
  constexpr std::size_t max_head = std::size_t{1} << 20;
  std::optional<Leader> leader = find_first_leader(input.window());
  for (bool has_more = true; !leader && has_more && input.window().size() < max_head;) {
    has_more = input.fill((2 * input.window().size()) + 1);
    leader = find_first_leader(input.window());
  }
  return leader;
}

// What a folder holds.
struct Inventory {
  std::vector<Part> parts;
  // Named like a part, but with no record.
  std::vector<std::string> unreadable;
  std::vector<std::string> unrelated;
};

Inventory take_inventory(const std::string& folder, const StopRequest& stop) {
  Inventory inventory;
  for (std::string& path : list_files(folder)) {
    const std::int32_t id = id_in_file_name(path);
    if (id == 0) {
      inventory.unrelated.push_back(std::move(path));
      continue;
    }
    Input input(path, stop);
    input.set_read_size(read_size);
    if (const std::optional<Leader> leader = read_first_leader(input)) {
      inventory.parts.push_back({std::move(path), {leader->layout, id}, leader->stamp});
    } else if (!input.was_stopped() && (!input.window().empty() || input.damage())) {
      // An empty file is that of a thread whose calls were all filtered out.
      inventory.unreadable.push_back(std::move(path));
    }
  }
  return inventory;
}

// Ids break ties, which puts a parent before its children unless the ids wrapped around.
void sort_by_start(std::vector<Part>& parts) {
  std::ranges::sort(parts, {}, [](const Part& part) {
    return std::tie(part.first_time, part.start.first_id, part.path);
  });
}

// On the circle of the day, the run began after the longest stretch in which no thread began. The
// parts that come before that by the clock are from the next day.
void move_past_midnight(std::vector<Part>& parts) {
  std::size_t first = 0;
  Time longest_gap = parts.front().first_time + one_day - parts.back().first_time;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const Time gap = parts[i].first_time - parts[i - 1].first_time;
    if (gap > longest_gap) {
      longest_gap = gap;
      first = i;
    }
  }
  for (std::size_t i = 0; i < first; ++i) {
    parts[i].start.day_start = one_day;
    parts[i].first_time += one_day;
  }
}

// -r counts from the previous line in any of the files, and which one that was is lost.
bool can_merge_by(Stamp stamp) {
  return stamp == Stamp::time_of_day || stamp == Stamp::since_epoch;
}

void put_in_order(std::vector<Part>& parts) {
  const Stamp stamp = parts.front().start.layout.stamp;
  for (Part& part : parts) {
    if (part.start.layout.stamp != stamp) {
      throw Error(fmt::format(
          "{} and {} have different kinds of timestamp, so they are not from one run of strace; "
          "give each run a folder of its own",
          parts.front().path, part.path));
    }
    part.first_time = can_merge_by(stamp) ? part.first_time : 0;
  }
  sort_by_start(parts);
  if (stamp == Stamp::time_of_day) {
    move_past_midnight(parts);
    sort_by_start(parts);
  }
}

void report_on(const Inventory& inventory, const std::string& folder, TraceReport& report) {
  for (const std::string& path : inventory.unreadable) {
    report.add_loss(Loss::records_damaged, path, "line 1", "the file holds no strace record", 0);
  }
  if (!inventory.unrelated.empty()) {
    report.add_notice(Notice::remark(
        "files-left-out", "{}: files not named NAME.PID were left out: {} in all, first {}", folder,
        inventory.unrelated.size(), inventory.unrelated.front()));
  }
  if (inventory.parts.size() > 1 && !can_merge_by(inventory.parts.front().start.layout.stamp)) {
    report.add_notice(Notice::remark(
        "no-common-clock",
        "{}: the logs have no common clock, so they are read one after another; record with "
        "`strace -ff -ttt` to have them merged",
        folder));
  }
}

// A file is open only from the time of its first record to that of its last.
class MergedLogs final : public RecordStream {
 public:
  // The parts are in the order in which they begin.
  MergedLogs(std::vector<Part> parts, CallTable& calls, const SourceContext& context)
      : parts_(std::move(parts)), calls_(&calls), context_(context) {}

  ReadStatus next(Record& record) override {
    if (current_) {
      advance(*std::exchange(current_, std::nullopt));
    }
    while (is_next_part_due()) {
      open_next_part();
    }
    if (queue_.empty()) {
      return ReadStatus::ended;
    }
    current_ = queue_.top().second;
    queue_.pop();
    record = files_[*current_]->record;
    return ReadStatus::ready;
  }

 private:
  struct File {
    std::unique_ptr<RecordStream> records;
    Record record = {};
  };
  // The time of a file's next record, and the file.
  using Turn = std::pair<Time, std::size_t>;

  bool is_next_part_due() const {
    return files_.size() < parts_.size() && !context_.stop.is_raised() &&
           (queue_.empty() || parts_[files_.size()].first_time < queue_.top().first);
  }

  void open_next_part() {
    const Part& part = parts_[files_.size()];
    Input input(part.path, context_.stop);
    input.set_read_size(read_size);
    files_.push_back(std::make_unique<File>(
        File{read_log_file(std::move(input), part.start, *calls_, context_.report)}));
    advance(files_.size() - 1);
  }

  // A part is a regular file, so it is never pending.
  void advance(std::size_t index) {
    auto& [records, record] = *files_[index];
    if (records->next(record) != ReadStatus::ready) {
      files_[index].reset();
      return;
    }
    record.time = can_merge_by(parts_[index].start.layout.stamp) ? record.time : 0;
    queue_.emplace(record.time, index);
  }

  std::vector<Part> parts_;
  CallTable* calls_;
  SourceContext context_;
  // Of the parts that have begun. Null once one has ended.
  std::vector<std::unique_ptr<File>> files_;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> queue_;
  // The file of the record last given out, which must not move on while that record is in use.
  std::optional<std::size_t> current_;
};

}  // namespace

std::optional<LogFolder> read_log_folder(const std::string& path, CallTable& calls,
                                         const SourceContext& context) {
  Inventory inventory = take_inventory(path, context.stop);
  if (inventory.parts.empty()) {
    return std::nullopt;
  }
  put_in_order(inventory.parts);
  report_on(inventory, path, context.report);
  if (inventory.parts.size() > 512) {
    // A program can have more threads at once than the usual soft limit of 1,024 descriptors.
    raise_descriptor_limit();
  }
  const Part first = inventory.parts.front();
  return LogFolder{std::make_unique<MergedLogs>(std::move(inventory.parts), calls, context),
                   can_merge_by(first.start.layout.stamp) ? first.start.layout.stamp : Stamp::none,
                   first.path, first.start.first_id};
}

}  // namespace dtq::strace
