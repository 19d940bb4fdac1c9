#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <mutex>

#include "driver/formats/result_writer.h"
#include "driver/parts/parts.h"
#include "driver/parts/separability.h"
#include "runtime/base/threads/job_count.h"
#include "runtime/base/threads/ordered_work.h"
#include "runtime/engine/machine.h"

namespace dtq::parts {
namespace {

namespace fs = std::filesystem;

std::string about(const std::string& input, std::string_view text) {
  const bool is_named = text.starts_with(input + ':') || text.starts_with(input + " is ") ||
                        text.find(' ' + input + ':') != std::string_view::npos;
  return is_named ? std::string(text) : fmt::format("{}: {}", input, text);
}

void keep_findings(Result result, PartialState& state) {
  state.has_events = std::erase_if(result.doubts, [](const Doubt& doubt) {
                       return doubt.kind == Doubt::Kind::no_events;
                     }) == 0;
  state.doubts = std::move(result.doubts);
  state.assertions = std::move(result.assertions);
  state.exit_status = result.exit_status != 0 ? result.exit_status : std::nullopt;
}

void name_findings(const std::string& input, PartialState& state) {
  for (Doubt& doubt : state.doubts) {
    doubt.text = about(input, doubt.text);
  }
  for (Assertion& assertion : state.assertions) {
    for (Failure& failure : assertion.failures) {
      failure.message =
          failure.message.empty() ? input : fmt::format("{}: {}", input, failure.message);
    }
  }
}

// One input, on its way through a worker.
struct Job {
  std::string input;
  Transcript transcript;
  // Null if it could not be used, or was not begun.
  std::unique_ptr<PartialState> state;
  std::optional<std::string> failure;
};

void do_job(GatherRequest request, const StopRequest& stop, Job& job) {
  if (stop.is_raised()) {
    return;
  }
  request.origin.traces = {job.input};
  OutputFile output([&](std::string_view text) { job.transcript.output += text; });
  const auto tell = [&](Severity severity, std::string_view text) {
    // Failures are told once they are merged.
    if (severity != Severity::failure) {
      job.transcript.messages.emplace_back(
          severity, severity == Severity::diagnostic ? std::string(text) : about(job.input, text));
    }
  };
  try {
    job.state = gather_one(request, stop, output, tell);
    name_findings(job.input, *job.state);
  } catch (const Inseparable&) {
    throw;
  } catch (const CompileError& error) {
    tell(Severity::diagnostic, error.what());
    job.failure = "the script does not compile for it";
  } catch (const Error& error) {
    job.failure = error.what();
  }
}

void take_job(Job& job, PartialState& all) {
  try {
    if (job.state) {
      all.merge(*job.state);
    }
  } catch (const Error& error) {
    job.failure = error.what();
  }
  if (job.failure) {
    job.transcript.output.clear();
    job.transcript.messages.emplace_back(Severity::error, leave_out(all, job.input, *job.failure));
  }
  job.state.reset();
}

std::size_t jobs_for(const CompileRequest& script) {
  Options options;
  for (const std::string& assignment : script.options) {
    set_option(options, assignment);
  }
  // What system() and freopen() do must come in order.
  return options.allow_destructive ? 1 : job_count(options.jobs);
}

// Opens each input that can be read again. One that cannot be used is told of in its turn.
std::vector<ProbeField> survey_real_fields(const GatherRequest& request, std::size_t jobs,
                                           const StopRequest& stop) {
  std::set<std::string> known;
  std::vector<ProbeField> all;
  std::mutex mutex;
  const auto survey = [&](EventOrigin& origin, std::size_t /*worker*/) {
    if (!origin.is_stored() || stop.is_raised()) {
      return;
    }
    try {
      Session session(origin, stop, [](Severity /*severity*/, std::string_view /*text*/) {});
      session.rehearse(request.script, true);
      const std::scoped_lock lock(mutex);
      std::ranges::copy_if(real_fields(session.catalogue()), std::back_inserter(all),
                           [&](const ProbeField& field) {
                             return known.insert(field.first.text() + ' ' + field.second).second;
                           });
    } catch (const Error&) {
      return;
    }
  };
  EventOrigin one = request.origin;
  one.read_options.jobs = 1;
  const std::vector<std::string> inputs = std::exchange(one.traces, {});
  OrderedWork<EventOrigin> work(jobs, survey, 2);
  for (std::size_t next = 0; next < inputs.size() || !work.empty(); work.pop()) {
    for (; work.has_room() && next < inputs.size(); work.submit()) {
      one.traces = {inputs[next++]};
      work.vacant() = one;
    }
    work.front();
  }
  return all;
}

bool is_ctf_trace(const fs::path& folder) {
  std::error_code ignored;
  return fs::is_regular_file(folder / "metadata", ignored);
}

}  // namespace

std::unique_ptr<PartialState> gather_one(const GatherRequest& request, const StopRequest& stop,
                                         OutputFile& output, const Messenger& messenger) {
  Session session(request.origin, stop, messenger);
  if (request.real_fields && !integer_fields(session.catalogue()).empty()) {
    if (const IntegerUses uses = session.rehearse(request.script, true);
        uses.may_lose_fractions()) {
      add_real_fields(session.trace().catalogue(), read_by(uses.reads, request.real_fields()));
    }
  }
  auto state = std::make_unique<PartialState>();
  if (NumberUses uses = compile_for_parts(session, request.script);
      uses.integers.may_lose_fractions()) {
    state->integer_uses = std::move(uses.integers);
  }
  const auto take = [&](Machine& machine) {
    state->aggregations.take_from(machine, session.program());
  };
  keep_findings(run_in_format(session, request.format,
                              {.output = output, .part = {RunPart::Stage::events, take}}),
                *state);
  state->request = request.script;
  state->probes = {session.catalogue(), session.trace().info(), session.program().target_pid};
  const std::vector<std::string>& traces = request.origin.traces;
  state->inputs = {traces.size() == 1 && traces[0] != "-"
                       ? fs::path(traces[0]).lexically_normal().string()
                       : ""};
  return state;
}

std::unique_ptr<PartialState> gather_each(const GatherRequest& request, const StopRequest& stop,
                                          const Reporter& report) {
  GatherRequest each = request;
  const std::vector<std::string> inputs = std::exchange(each.origin.traces, {});
  const std::size_t all_jobs = jobs_for(request.script);
  const std::size_t jobs = std::clamp<std::size_t>(inputs.size(), 1, all_jobs);
  const std::size_t jobs_per_input = all_jobs / jobs;
  each.script.options.push_back(fmt::format("jobs={}", jobs_per_input));
  each.origin.read_options.jobs = jobs_per_input;

  each.origin.read_options.lists_calls_on_demand = true;
  each.script.code_cache = make_code_cache();
  // Few scripts need the survey, so it waits for the first input that does.
  std::once_flag is_surveyed;
  std::vector<ProbeField> reals;
  if (inputs.size() > 1) {
    each.real_fields = [&] {
      std::call_once(is_surveyed, [&] { reals = survey_real_fields(request, jobs, stop); });
      return reals;
    };
  }

  // Each input takes a megabyte or two, which the C library would give back to the kernel and then
  // ask for again. It keeps twice as much as the largest block that it has freed; see mallopt(3).
  ::operator delete(::operator new(std::size_t{4} << 20));

  auto all = std::make_unique<PartialState>();
  OrderedWork<Job> work(
      jobs, [&](Job& job, std::size_t /*worker*/) { do_job(each, stop, job); }, 2);
  for (std::size_t next = 0; next < inputs.size() || !work.empty(); work.pop()) {
    for (; work.has_room() && next < inputs.size(); work.submit()) {
      work.vacant() = {inputs[next++], {}, {}, {}};
    }
    take_job(work.front(), *all);
    report(work.front().transcript);
  }
  all->request.options = request.script.options;
  if (const std::size_t unread = inputs.size() - all->inputs.size() - all->left_out.size();
      unread > 0) {
    all->doubts.push_back({Doubt::Kind::stopped, fmt::format("stopped with {} of {} inputs unread",
                                                             unread, inputs.size())});
    report({"", {{Severity::warning, all->doubts.back().text}}});
  }
  return all;
}

std::string leave_out(PartialState& state, const std::string& input, std::string_view reason) {
  state.left_out.push_back(about(input, reason));
  return state.left_out.back() + "; it is left out";
}

std::vector<std::string> expand_folders(const std::vector<std::string>& paths) {
  std::vector<std::string> inputs;
  for (const std::string& path : paths) {
    std::error_code failure;
    if (!fs::is_directory(path, failure) || is_ctf_trace(path)) {
      inputs.push_back(path);
      continue;
    }
    std::vector<std::string> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, failure)) {
      if (!entry.path().filename().string().starts_with('.')) {
        entries.push_back(entry.path());
      }
    }
    if (entries.empty()) {
      throw Error(fmt::format("{}: {}", path, failure ? failure.message() : "the folder is empty"));
    }
    std::ranges::sort(entries);
    inputs.insert(inputs.end(), entries.begin(), entries.end());
  }
  return inputs;
}

}  // namespace dtq::parts
