#include "runtime/trace/providers/snapshot_provider.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <utility>
#include <vector>

#include "runtime/trace/symbols/process_folder.h"

namespace dtq {
namespace {

constexpr std::size_t max_arguments_size = 4096;

ProbeId offer(Catalogue& catalogue, const char* name, Signature signature,
              std::initializer_list<Field> fields) {
  std::ranges::copy(fields, std::back_inserter(signature.fields));
  return catalogue.add({{"snapshot", "", "", name}, catalogue.add_signature(std::move(signature))});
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

SnapshotProvider::SnapshotProvider(Catalogue& catalogue, const Signature& context)
    : process_(offer(catalogue, "process", context,
                     {{"args->arguments", FieldType::string},
                      {"args->argc"},
                      {"args->cwd", FieldType::string},
                      {"args->root", FieldType::string}})),
      file_(offer(
          catalogue, "file", context,
          {{"args->fd"}, {"args->path", FieldType::string}, {"args->flags"}, {"args->offset"}})) {}

void SnapshotProvider::start(ProbeFilter& filter) {
  writer_.emplace(filter);
}

void SnapshotProvider::found(const Moment& moment, bool is_dtq, Batch& batch) const {
  const std::string folder = symbols::process_folder(moment.thread.pid);
  if (writer_->fire(process_, moment, batch)) {
    set_process(folder, is_dtq, batch);
  }
  if (writer_->filter()[file_].is_enabled) {
    fire_files(folder, is_dtq, moment, batch);
  }
}

void SnapshotProvider::set_process(const std::string& folder, bool is_dtq, Batch& batch) const {
  const CapturePlan& plan = writer_->filter().plan();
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

void SnapshotProvider::fire_files(const std::string& folder, bool is_dtq, const Moment& moment,
                                  Batch& batch) const {
  const CapturePlan& plan = writer_->filter().plan();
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
    writer_->fire(file_, moment, batch);
    batch.set(plan.integer_column("args->fd"), number);
    batch.set(plan.integer_column("args->flags"), flags);
    batch.set(plan.integer_column("args->offset"), offset);
    set_link(plan.string_column("args->path"), folder + "/fd/" + std::to_string(number), batch);
  }
}

}  // namespace dtq
