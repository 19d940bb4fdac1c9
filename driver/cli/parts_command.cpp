#include <algorithm>
#include <filesystem>

#include "compiler/parameters.h"
#include "driver/cli/choices.h"
#include "runtime/base/input/input.h"
#include "runtime/base/output/whole_file.h"

namespace dtq {
namespace {

// A file may well be called day=3.dtq.
bool is_input(const std::string& word) {
  std::error_code ignored;
  return !assigned_name(word) || std::filesystem::exists(word, ignored);
}

std::vector<std::string> read_list(const std::string& path) {
  const StopRequest never;
  Input input(path, never);
  while (input.read_more()) {
  }
  std::vector<std::string> lines;
  for (std::string_view rest = input.window(); !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    line.remove_prefix(line.starts_with("\ufeff") ? 3 : 0);
    if (line.find_first_not_of(" \t") != std::string_view::npos) {
      lines.emplace_back(line);
    }
  }
  if (lines.empty()) {
    throw Error(fmt::format("{} names no input", input.name()));
  }
  return lines;
}

}  // namespace

FlagGroup PartsCommand::parts_flags() {
  return {"Many traces",
          {{"--each", "",
            "run on each trace by itself, and merge the aggregations. A folder stands for what is "
            "in it, and without -r the arguments are the traces",
            sets(takes_each_)},
           {"--inputs", "FILE", "with --each: more traces, one to a line", sets(list_path_)},
           partial_flag()}};
}

bool PartsCommand::has_bare_inputs() const {
  return takes_each_ && list_path_.empty() && events_.traces.empty();
}

void PartsCommand::validate() const {
  QueryingCommand::validate();
  if (!takes_each_ && !list_path_.empty()) {
    throw UsageError("--inputs goes with --each");
  }
  if (takes_each_ && events_.live) {
    throw UsageError("--each is for recorded traces, and cannot go with -c, -p or --all");
  }
  if (has_bare_inputs() && std::ranges::none_of(scripts_.arguments, is_input)) {
    throw UsageError("--each needs traces: after the flags, with -r, or with --inputs FILE");
  }
}

Events PartsCommand::events() const {
  std::vector<std::string> paths = events_.traces;
  if (has_bare_inputs()) {
    std::ranges::copy_if(scripts_.arguments, std::back_inserter(paths), is_input);
  } else if (!list_path_.empty()) {
    refuse_to_overwrite({list_path_}, output_path_);
    refuse_to_overwrite({list_path_}, partial_path_);
    std::ranges::move(read_list(list_path_), std::back_inserter(paths));
  }
  return events_.events(paths);
}

void PartsCommand::run_in_parts(Query& query, std::optional<Team> team) const {
  Scripts scripts = scripts_;
  if (has_bare_inputs()) {
    std::erase_if(scripts.arguments, is_input);
  }
  query.run_in_parts(scripts, {takes_each_, partial_path_, std::move(team)});
}

}  // namespace dtq
