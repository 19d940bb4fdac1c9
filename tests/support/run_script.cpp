#include "tests/support/run_script.h"

#include "driver/session/session.h"
#include "tests/support/files.h"

namespace dtq::test {

ScriptRun run_script(const std::string& script, const std::string& log) {
  const TemporaryFolder folder;
  const StopRequest stop;
  ScriptRun run;
  Session session(
      {.traces = {folder.write("log", log)}}, stop,
      [&](Severity /*severity*/, std::string_view text) { run.messages.emplace_back(text); });
  session.compile({.scripts = {{"test.d", script}}, .options = {"quiet"}});
  OutputFile output(folder.path() / "output");
  session.run({output});
  run.output = read_file(folder.path() / "output");
  return run;
}

}  // namespace dtq::test
