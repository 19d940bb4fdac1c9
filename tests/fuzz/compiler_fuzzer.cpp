// Any bytes must either compile or be refused with an Error. Most inputs stop after the plan; those
// whose size is a multiple of 8 go on to machine code, which is far slower, and are then run.
#include <cstddef>
#include <cstdint>
#include <string>

#include "compiler/compile.h"
#include "runtime/engine/machine.h"
#include "runtime/engine/services.h"
#include "runtime/trace/providers/router.h"
#include "stdlib/builtins.h"
#include "stdlib/bundled.h"

namespace dtq {
namespace {

void fire_every_probe(const Program& program, const Catalogue& catalogue) {
  StringPool strings;
  OutputFile output("/dev/null");
  Machine machine(program, catalogue, strings, output, [](Severity, std::string_view) {});
  for (ProbeId probe = 0; probe < catalogue.size() && !machine.exit(); ++probe) {
    machine.fire(probe, probe);
    machine.reclaim();
  }
  machine.finish(0);
}

void compile_bytes(const std::string& text) {
  Catalogue catalogue;
  StringPool strings;
  TraceReport report;
  static const StopRequest stop;
  Contents contents = {
      .calls = {.has_memory = true}, .tasks = {.forks = true, .exec_paths = true}, .has_cpu = true};
  contents.calls.name("read", {true, true});
  const Router router(contents, {catalogue, strings, report, stop});
  const Environment environment = {catalogue, TraceInfo{.format = "trace", .has_timestamps = true},
                                   [](std::string_view) { return std::string(); }, builtins(),
                                   engine_services()};

  CompileRequest request = {.scripts = {{"fuzz.d", text}},
                            .macro_arguments = {"7", "word", "two words"},
                            .target = 1,
                            .options = {"argref", "statesize=16m"},
                            .skips_code = text.size() % 8 != 0};
  for (const BundledFile& library : bundled_libraries()) {
    request.bundled_libraries.push_back({std::string(library.name), std::string(library.text)});
  }
  try {
    Warnings warnings;
    const Program program = compile(request, environment, warnings);
    if (program.handler != nullptr && !program.options.allow_destructive) {
      fire_every_probe(program, catalogue);
    }
  } catch (const Error&) {
    return;
  }
}

}  // namespace
}  // namespace dtq

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  dtq::compile_bytes({data, data + size});
  return 0;
}
