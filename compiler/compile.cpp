#include "compiler/compile.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "compiler/check/check.h"
#include "compiler/check/type_table.h"
#include "compiler/emit/emit.h"
#include "compiler/jit/code_cache.h"
#include "compiler/jit/jit.h"
#include "compiler/libraries.h"
#include "compiler/parse/parse.h"
#include "compiler/plan/plan.h"
#include "compiler/source/limits.h"
#include "compiler/source/preprocess.h"
#include "compiler/source/tidy.h"
#include "compiler/user_libraries.h"

namespace dtq {
namespace {

void apply_options(const CompileRequest& request, Options& options) {
  for (const std::string& assignment : request.options) {
    set_option(options, assignment);
  }
}

void require_size(const ScriptText& script) {
  if (script.text.size() > limits::script_bytes) {
    throw Error(fmt::format("{} is larger than a script may be ({} MB); a trace is read with -r",
                            script.name, limits::script_bytes >> 20));
  }
}

// The text that the parser is to read.
ScriptText prepare(ScriptText script, const Options& options, Warnings& warnings) {
  require_size(script);
  script.text = tidy_script(script.name, script.text, warnings);
  if (options.preprocess) {
    Preprocessed result = preprocess(script.name, script.text, options);
    script.text = std::move(result.text);
    require_size(script);
    if (!result.warnings.empty()) {
      warnings.add_rendered(result.warnings.substr(0, result.warnings.size() - 1));
    }
  }
  return script;
}

// The bundled libraries that are needed, then the user's libraries, then the scripts.
std::vector<Unit> parse_all(const CompileRequest& request, const std::optional<Tracer>& tracer,
                            Options& options, Warnings& warnings) {
  const auto prepared = [&](ScriptText script) {
    return prepare(std::move(script), options, warnings);
  };
  std::vector<ScriptText> texts = request.scripts;
  if (options.skip_libraries) {
    std::ranges::transform(texts, texts.begin(), prepared);
  } else {
    texts = with_libraries(texts,
                           {options.library_folders, request.libraries, request.bundled_libraries},
                           prepared, warnings);
  }
  std::string all_text;
  for (const ScriptText& script : texts) {
    all_text += script.text + '\n';
  }
  const std::vector<ScriptText> bundled =
      options.skip_libraries ? std::vector<ScriptText>()
                             : select_bundled_libraries(request.bundled_libraries, all_text);
  texts.insert(texts.begin(), bundled.begin(), bundled.end());

  Macros macros(request.macro_arguments, request.target, tracer);
  ParseContext context = {options, macros, TypeTable::predefined_names()};
  std::vector<Unit> units;
  for (ScriptText& script : texts) {
    auto file = std::make_unique<SourceFile>(script.name, std::move(script.text));
    units.push_back(
        {parse(std::move(file), context), script.last_part, units.size() < bundled.size()});
  }
  apply_options(request, options);
  if (!options.allow_unused_arguments) {
    macros.require_all_used();
  }
  for (const Unit& unit : std::span(units).last(request.scripts.size())) {
    if (unit.syntax.items.empty() && !options.allow_empty_script) {
      throw Error(fmt::format("{} holds no clause and no declaration", unit.syntax.file->name()));
    }
  }
  return units;
}

// A live run shares the machine with the programs that it watches.
std::uint64_t default_state_size(const Environment& environment) {
  if (environment.trace && environment.trace->is_live) {
    return std::uint64_t{1} << 30;
  }
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) / 4 * 3 * sysconf(_SC_PAGESIZE);
}

Unit parse_follower(const ScriptText& library, Options options) {
  Macros macros({}, std::nullopt, std::nullopt);
  ParseContext context = {options, macros, TypeTable::predefined_names()};
  return {parse(std::make_unique<SourceFile>(library.name, library.text), context),
          library.last_part, true};
}

}  // namespace

std::shared_ptr<CodeCache> make_code_cache() {
  return std::make_shared<CodeCache>();
}

Program compile(const CompileRequest& request, const Environment& environment, Warnings& warnings) {
  Options options;
  options.state_size = default_state_size(environment);
  apply_options(request, options);

  const std::vector<Unit> units = parse_all(
      request, environment.trace ? environment.trace->tracer : std::nullopt, options, warnings);
  std::deque<Unit> follower_units;
  Followers followers;
  if (!options.skip_libraries) {
    followers = {request.bundled_libraries, [&](const ScriptText& library) -> const Unit& {
                   return follower_units.emplace_back(parse_follower(library, options));
                 }};
  }
  tree::Script script = check(units, options, environment, warnings, followers);
  for (tree::Clause& clause : script.clauses) {
    clause.has_default_action &= !(clause.is_bare && request.silences_bare_clauses);
  }
  Plan plan = make_plan(script, options, environment, warnings);
  plan.program.target_pid = request.target;
  if (request.review) {
    request.review(script, plan.program.plan);
  }
  if (!request.skips_code) {
    EmittedModule emitted = emit(script, plan, environment.services);
    MachineCode code = request.code_cache ? request.code_cache->code_for(std::move(emitted))
                                          : jit(std::move(emitted));
    plan.program.handler = code.handler;
    plan.program.code = std::move(code.owner);
  }
  return std::move(plan.program);
}

}  // namespace dtq
