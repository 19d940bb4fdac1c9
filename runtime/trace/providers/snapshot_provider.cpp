#include "runtime/trace/providers/snapshot_provider.h"

#include <fcntl.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <utility>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/base/word.h"
#include "runtime/trace/arch/socket_address.h"
#include "runtime/trace/symbols/process_maps.h"

namespace dtq {
namespace {

constexpr std::size_t max_arguments_size = 4096;

ProbeId offer(RowWriter& rows, const char* name, std::vector<Field> fields) {
  return rows.offer({"snapshot", "", "", name}, rows.add_signature({std::move(fields)}));
}

// The field stays missing if the process is not ours to look into, or has gone.
void set_link(Column column, const std::string& link, Batch& batch) {
  if (!column) {
    return;
  }
  std::error_code error;
  const std::filesystem::path target = std::filesystem::read_symlink(link, error);
  if (!error) {
    batch.set_string(column, target.native());
  }
}

std::vector<int> list_descriptors(const std::string& folder) {
  std::vector<int> numbers;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    numbers.push_back(static_cast<int>(std::strtol(entry->path().filename().c_str(), nullptr, 10)));
  }
  std::ranges::sort(numbers);
  return numbers;
}

}  // namespace

SnapshotProvider::SnapshotProvider(RowWriter& rows)
    : rows_(&rows),
      process_(offer(rows, "process",
                     {{"args->arguments", FieldType::string},
                      {"args->argc"},
                      {"args->cwd", FieldType::string},
                      {"args->root", FieldType::string}})),
      file_(offer(
          rows, "file",
          {{"args->fd"}, {"args->path", FieldType::string}, {"args->flags"}, {"args->offset"}})),
      socket_(offer(rows, "socket",
                    {{"args->fd"},
                     {"args->protocol"},
                     {"args->local", FieldType::string},
                     {"args->peer", FieldType::string}})) {}

void SnapshotProvider::fire_socket(const Event& event, const Moment& moment) const {
  fire_socket(event.word(0),
              {event.word(1), std::string(event.text(local_address_part)),
               std::string(event.text(peer_address_part))},
              moment);
}

void SnapshotProvider::fire_socket(Word number, const SocketEnds& ends,
                                   const Moment& moment) const {
  if (rows_->fire(socket_, moment)) {
    rows_->set(rows_->column("args->fd"), number);
    rows_->set(rows_->column("args->protocol"), ends.protocol);
    rows_->set_string(rows_->column("args->local", FieldType::string),
                      socket_address_text(ends.local));
    rows_->set_string(rows_->column("args->peer", FieldType::string),
                      socket_address_text(ends.peer));
  }
}

void SnapshotProvider::found(const Moment& moment, bool is_dtq) const {
  const std::string folder = symbols::process_folder(moment.thread.pid);
  if (rows_->fire(process_, moment)) {
    set_process(folder, is_dtq);
  }
  if (rows_->is_enabled(file_) || wants_sockets()) {
    fire_files(folder, is_dtq, moment);
  }
}

void SnapshotProvider::set_process(const std::string& folder, bool is_dtq) const {
  const CapturePlan& plan = rows_->plan();
  Batch& batch = rows_->batch();
  set_link(plan.string_column("args->cwd"), folder + "/cwd", batch);
  set_link(plan.string_column("args->root"), folder + "/root", batch);

  const Column text_column = plan.string_column("args->arguments");
  const Column count_column = plan.integer_column("args->argc");
  if (is_dtq || (!text_column && !count_column)) {
    batch.set_string(text_column, "dtq");
    batch.set(count_column, 1);
    return;
  }
  std::ifstream file(folder + "/cmdline");
  std::string text;
  Word count = 0;
  for (std::string argument; std::getline(file, argument, '\0'); ++count) {
    text += count == 0 ? "" : " ";
    text += argument;
  }
  if (text.size() > max_arguments_size) {
    text.resize(max_arguments_size);
    text += "...";
  }
  if (file.is_open()) {
    batch.set_string(text_column, text);
    batch.set(count_column, count);
  }
}

void SnapshotProvider::fire_files(const std::string& folder, bool is_dtq,
                                  const Moment& moment) const {
  const CapturePlan& plan = rows_->plan();
  Batch& batch = rows_->batch();
  for (const int number : list_descriptors(folder + "/fd")) {
    // "pos:\t0\nflags:\t0100002\n"
    std::ifstream details(folder + "/fdinfo/" + std::to_string(number));
    std::string label;
    Word offset = 0;
    Word flags = 0;
    if (!(details >> label >> offset >> label >> std::oct >> flags)) {
      continue;  // it has been closed
    }
    if (is_dtq && (flags & O_CLOEXEC) != 0) {
      continue;
    }
    if (rows_->fire(file_, moment)) {
      batch.set(plan.integer_column("args->fd"), number);
      batch.set(plan.integer_column("args->flags"), flags);
      batch.set(plan.integer_column("args->offset"), offset);
      set_link(plan.string_column("args->path"), folder + "/fd/" + std::to_string(number), batch);
    }
    // The BPF back end tells of them itself.
    if (wants_sockets() && rows_->contents().info.backend != "BPF") {
      if (const auto ends = read_socket_ends({moment.thread.pid, moment.thread.tid}, number)) {
        fire_socket(number, *ends, moment);
      }
    }
  }
}

}  // namespace dtq
