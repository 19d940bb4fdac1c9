#include "driver/query.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "driver/silent_probes.h"
#include "runtime/abi/spelling.h"
#include "runtime/engine/run.h"
#include "runtime/engine/services.h"
#include "runtime/sources/formats.h"
#include "runtime/sources/merged_source.h"
#include "stdlib/builtins.h"
#include "stdlib/bundled.h"

namespace dtq {

Query::Query(EventOrigin origin, const StopRequest& stop, Messenger messenger)
    : origin_(std::move(origin)), stop_(stop), messenger_(std::move(messenger)) {
  const SourceContext context = {catalogue_, strings_, report_, stop, &origin_.read_options};
  std::vector<std::unique_ptr<Source>> sources;
  sources.reserve(origin_.traces.size());
  for (const std::string& path : origin_.traces) {
    sources.push_back(open_trace(path, context));
  }
  source_ = sources.empty() ? open_live(origin_.live, context) : merge_sources(std::move(sources));
}

void Query::compile(CompileRequest request) {
  for (const BundledFile& library : bundled_libraries()) {
    request.bundled_libraries.push_back(
        {fmt::format("<{}.d>", library.name), std::string(library.text)});
  }
  const auto advice = [this](std::string_view missing) { return source_->advice(missing); };
  const Environment environment = {catalogue_, source_->info(),   advice,
                                   builtins(), engine_services(), source_.get()};
  request.target = request.target ? request.target : source_->info().target_pid;
  if (request.scripts.empty()) {
    // Only for a list of all probes.
    Options options;
    for (const std::string& assignment : request.options) {
      set_option(options, assignment);
    }
    source_->configure(options);
    source_->discover({});
  }

  Warnings warnings;
  const auto tell_warnings = [&] {
    for (const std::string& message : warnings.messages()) {
      messenger_(Severity::diagnostic, message);
    }
  };
  try {
    program_ = dtq::compile(request, environment, warnings);
  } catch (const Error&) {
    // Damage may be why a probe is missing.
    for (const TraceReport::Entry& loss : report_.losses()) {
      messenger_(Severity::warning, describe(loss));
    }
    tell_warnings();
    throw;
  }
  tell_warnings();
}

int Query::run(OutputFile& output) {
  Machine machine(program_, catalogue_, strings_, output, messenger_);
  if (needs_only_clock()) {
    run_on_clock(machine, program_, stop_);
  } else {
    run_trace(machine);
  }
  return machine.exit() ? machine.exit()->status : 0;
}

bool Query::needs_only_clock() const {
  const auto is_traced = [&](const Enabling& enabling) {
    return std::ranges::any_of(enabling.matches_in(catalogue_), [&](ProbeId probe) {
      return catalogue_[probe].signature != catalogue_.own_signature();
    });
  };
  return source_->info().is_live && !source_->info().target_pid &&
         std::ranges::none_of(program_.plan.enablings, is_traced);
}

void Query::run_trace(Machine& machine) {
  filter_.emplace(catalogue_, program_.plan);
  source_->start(*filter_);
  run_on_trace(machine, program_, *source_, stop_, [this] { tell_new_notices(); });

  tell_new_notices();
  for (const TraceReport::Entry& loss : report_.losses()) {
    messenger_(Severity::warning, describe(loss));
  }
  if (stop_.is_raised() && !source_->info().is_live) {
    messenger_(Severity::note, "stopped; the answer is for the events read so far");
  } else if (!machine.exit()) {
    for (const std::string& message : explain_silent_probes(catalogue_, *filter_)) {
      messenger_(Severity::note, message);
    }
  }
}

void Query::tell_new_notices() {
  for (; notices_told_ < report_.notices().size(); ++notices_told_) {
    messenger_(Severity::note, report_.notices()[notices_told_]);
  }
}

ScriptText find_script(const std::string& name) {
  std::error_code ignored;
  const bool is_file =
      std::filesystem::exists(name, ignored) && !std::filesystem::is_directory(name, ignored);
  if (is_file || name == "-" || name.find('/') != std::string::npos) {
    return read_script(name);
  }
  std::vector<std::string> known;
  for (const BundledFile& script : bundled_scripts()) {
    known.emplace_back(script.name);
    if (name == known.back() || name == known.back() + ".d") {
      return {known.back(), std::string(script.text)};
    }
  }
  std::string hint = did_you_mean(name, known);
  if (name.find_first_of("{:") != std::string::npos) {
    hint = "give a script's text with -n";
  }
  throw Error(
      fmt::format("`{}` is neither a file nor a bundled script; {}", name,
                  hint.empty() ? fmt::format("those are: {}", fmt::join(known, ", ")) : hint));
}

}  // namespace dtq
