#include "driver/library/query_state.h"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>

#include "compiler/user_libraries.h"
#include "driver/formats/result_writer.h"
#include "driver/library/presets.h"
#include "runtime/abi/options.h"
#include "runtime/base/output/whole_file.h"
#include "runtime/base/spelling.h"
#include "stdlib/bundled.h"

namespace dtq {
namespace {

// A traced command, or the other end of a pipe, may be using the terminal itself.
bool has_terminal_to_itself(const EventOrigin& origin) {
  if (origin.traces.empty()) {
    return origin.recording && !origin.live.command;
  }
  return std::ranges::count(origin.traces, "-") == 0 &&
         !(origin.recording && origin.recording->path == "-");
}

OutputFile output_for(const Reporting& reporting, bool is_document, bool is_standard_taken) {
  const auto copy_of = [](int file) { return FileDescriptor(fcntl(file, F_DUPFD_CLOEXEC, 0)); };
  if (!reporting.path) {
    return reporting.descriptor < 0 ? OutputFile::nowhere()
                                    : OutputFile(copy_of(reporting.descriptor), "the output");
  }
  if (reporting.path->empty() && is_standard_taken) {
    return {copy_of(STDERR_FILENO), "standard error"};
  }
  return is_document ? OutputFile::replacing(*reporting.path) : OutputFile(*reporting.path);
}

// As in DTrace, a probe counts once for each description that matches it.
std::size_t count_matches(const Session& session) {
  std::size_t matches = 0;
  for (const Enabling& enabling : session.own_enablings()) {
    matches += enabling.matches_in(session.catalogue()).size();
  }
  return matches;
}

}  // namespace

void require(bool condition, const char* message) {
  if (!condition) {
    throw UsageError(message);
  }
}

int status_of(const Result& result) {
  if (result.has_failures()) {
    return status::failed_check;
  }
  const int own = result.exit_status.value_or(0);
  return own == 0 && std::ranges::any_of(result.doubts, &Doubt::is_limit) ? status::untrusted : own;
}

void QueryState::begin(const Scripts& given) {
  stage = Stage::used;
  scripts = given;
  origin.read_options.jobs = jobs_allowed_by(all_options());
  if (reporting.path) {
    protect(origin.inputs(), *reporting.path);
  }
}

void QueryState::choose_default_script() {
  if (scripts.list.empty() && !origin.traces.empty()) {
    // Not by find_script(), to which a file of that name comes first.
    const std::string_view name = holds_stacks(reporting.format) ? "profile" : "summary";
    const std::span<const BundledFile> all = bundled_scripts();
    scripts.list = {
        {std::string(std::ranges::find(all, name, &BundledFile::name)->text), std::string(name)}};
  }
}

std::vector<std::string> QueryState::all_options() const {
  std::vector<std::string> all = options;
  for (const Script& script : scripts.list) {
    std::ranges::copy(script.options, std::back_inserter(all));
  }
  std::ranges::copy(scripts.options, std::back_inserter(all));
  return all;
}

CompileRequest QueryState::request() const {
  static_assert(static_cast<LastPart>(Script::Form::text) == LastPart::name);
  CompileRequest request = {.target = scripts.target, .options = all_options()};
  for (const Script& script : scripts.list) {
    request.scripts.push_back(
        script.form == Script::Form::file
            ? find_script(script.text)
            : ScriptText{script.name, script.text, static_cast<LastPart>(script.form)});
    std::ranges::copy(script.arguments, std::back_inserter(request.macro_arguments));
  }
  request.libraries = read_libraries_beside(request.scripts);
  std::ranges::copy(scripts.arguments, std::back_inserter(request.macro_arguments));
  if (holds_stacks(reporting.format)) {
    add_presets(request, "flame graphs");
  }
  if (pushed) {
    request.options.emplace_back("jobs=1");
  }
  return request;
}

void QueryState::protect(std::vector<std::string> inputs, const std::string& output) const {
  for (const Script& script : scripts.list) {
    inputs.push_back(script.form == Script::Form::file ? script.text : "");
    if (output.ends_with(".d")) {
      // It may be a library beside the script.
      inputs.push_back(std::filesystem::absolute(inputs.back() + ".").parent_path());
    }
  }
  for (const std::string& option : all_options()) {
    if ((option.starts_with("libdir=") && output.ends_with(".d")) ||
        (option.starts_with("incdir=") && output.ends_with(".h"))) {
      inputs.push_back(option.substr(option.find('=') + 1));
    } else if (option == "cpp" && output.ends_with(".h")) {
      inputs.push_back(output);  // the script may include any header
    }
  }
  refuse_to_overwrite(inputs, output);
}

std::function<void(std::uint64_t)> QueryState::watcher_for(const EventOrigin& events) const {
  if (!reporting.on_progress || !has_terminal_to_itself(events)) {
    return {};
  }
  reporting.on_progress(0);  // opening a trace can be most of a run
  return reporting.on_progress;
}

Session& QueryState::open(EventOrigin events, Messenger messenger) {
  auto watcher = watcher_for(events);
  session.emplace(std::move(events), *stop, std::move(messenger));
  session->trace().watch(std::move(watcher));
  return *session;
}

Result QueryState::run() {
  OutputFile output = open_output();
  if (!session->program().options.quiet) {
    tell(Severity::note, "the script matched " + counted(count_matches(*session), "probe"));
  }
  const RunRequest run = {.output = output,
                          .wants_aggregations = reporting.wants_aggregations,
                          .prints_at_end = reporting.prints_at_end};
  Result result;
  try {
    result = run_in_format(*session, reporting.format, run);
  } catch (const LateFraction& late) {
    tell(Severity::note, late.what());
    output.text().clear();
    origin.read_options.can_start_over = false;
    open().compile(compiled);
    result = run_in_format(*session, reporting.format, run);
  }
  status = status_of(result);
  end_output(output, (writes_document() || recording) && session->trace().was_stopped());
  return result;
}

OutputFile QueryState::open_output(bool is_document) const {
  OutputFile output = output_for(reporting, is_document, is_standard_output_taken);
  require(reporting.format != ResultFormat::pprof || isatty(output.descriptor()) != 1,
          "--format pprof is binary, and is not written to a terminal; add -o FILE");
  output.watch(reporting.on_output);
  return output;
}

bool QueryState::writes_document() const {
  return reporting.format != ResultFormat::text && !reporting.path.value_or("").empty();
}

void QueryState::end_output(OutputFile& output, bool is_unfinished) {
  if (!is_unfinished) {
    output.commit();
    return;
  }
  status = std::max(status, status::untrusted);
  if (origin.is_stored()) {
    output.flush();
  } else if (const std::optional<std::string> whereabouts = output.set_aside()) {
    tell(Severity::note, *whereabouts);
  }
}

void QueryState::print(std::string text, bool is_document) const {
  OutputFile output = open_output(is_document);
  output.text() = std::move(text);
  output.commit();
}

}  // namespace dtq
