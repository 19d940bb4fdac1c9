#include "driver/cli/console_session.h"

#include <sys/stat.h>

#include <algorithm>

#include "driver/cli/subcommand.h"
#include "runtime/base/spelling.h"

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

Query begin_query(const EventOrigin& origin, Console& console) {
  start_progress(origin, console);
  return Query(Events(std::make_shared<const Events::Origin>(Events::Origin{origin})),
               {.on_message = messenger_of(console), .wants_aggregations = false});
}

// Empty for a regular file, which is not where the progress is shown.
std::function<void(std::string_view)> watcher_of(const OutputFile& output, Console& console) {
  struct stat status = {};
  if (fstat(output.descriptor(), &status) == 0 && S_ISREG(status.st_mode)) {
    return {};
  }
  return [&console](std::string_view text) { console.make_way_for(text); };
}

}  // namespace

void start_progress(const EventOrigin& origin, Console& console) {
  if (has_terminal_to_itself(origin) && !console.shows_progress()) {
    console.start_progress();
  }
}

ConsoleSession::ConsoleSession(const EventOrigin& origin, Console& console)
    : console_(console),
      query_(begin_query(origin, console)),
      signals_(query_.state().stop),
      session_(query_.state().session()) {
  if (console.shows_progress()) {
    session_.trace().watch([&console](std::uint64_t events) { console.set_events(events); });
  }
}

Result ConsoleSession::run(const OutputFile& output, ResultFormat format) {
  Query::State& state = query_.state();
  state.reporting.format = format;
  state.reporting.descriptor = output.descriptor();
  state.reporting.on_output = watcher_of(output, console_);
  state.output_name = output.name();
  tell_matches();
  return query_.run();
}

void ConsoleSession::tell_matches() const {
  if (session_.program().options.quiet) {
    return;
  }
  // As in DTrace, a probe counts once for each description that matches it.
  std::size_t matches = 0;
  for (const Enabling& enabling : session_.own_enablings()) {
    matches += enabling.matches_in(session_.catalogue()).size();
  }
  console_.tell(Severity::note, fmt::format("the script matched {}", counted(matches, "probe")));
}

OutputFile open_output(const std::string& path, Console& console, ResultFormat format) {
  OutputFile output = format == ResultFormat::text ? OutputFile(path) : OutputFile::replacing(path);
  output.watch(watcher_of(output, console));
  return output;
}

void print(const std::string& path, Console& console, std::string_view text, ResultFormat format) {
  OutputFile output = open_output(path, console, format);
  output.text() = text;
  output.commit();
}

void end_conversion(OutputFile& output, bool was_stopped, const EventOrigin& origin,
                    Console& console) {
  if (!was_stopped) {
    output.commit();
  } else if (origin.is_stored()) {
    output.flush();
  } else if (const std::optional<std::string> whereabouts = output.set_aside()) {
    console.tell(Severity::note, *whereabouts);
  }
}

Messenger messenger_of(Console& console) {
  return [&console](Severity severity, std::string_view text) { console.tell(severity, text); };
}

int status_of(const Result& result) {
  if (result.has_failures()) {
    return status::failed_check;
  }
  const int own = result.exit_status.value_or(0);
  return own == 0 && std::ranges::any_of(result.doubts, &Doubt::is_limit) ? status::untrusted : own;
}

}  // namespace dtq
