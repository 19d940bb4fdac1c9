#include "driver/formats/result_writer.h"

#include <algorithm>

#include "driver/flame/flame_svg.h"
#include "driver/formats/csv.h"
#include "driver/formats/folded_writer.h"
#include "driver/formats/json_lines.h"
#include "driver/formats/markdown.h"
#include "driver/formats/pprof_writer.h"
#include "driver/formats/table_csv.h"
#include "runtime/engine/output/table_rows.h"

namespace dtq {

bool is_shown(const Program& program, std::size_t id) {
  bool is_left_for_end = !program.aggregations[id].is_read_by_loop;
  for (const Action& action : program.actions) {
    if (action.is_dead || std::ranges::count(action.aggregations, id) == 0) {
      continue;
    }
    if (action.builtin->name == "printa") {
      return true;
    }
    is_left_for_end &=
        !(action.builtin->name == "trunc" && action.types.empty() && action.is_in_end);
  }
  return is_left_for_end;
}

std::set<std::string> working_aggregations(const Program& program) {
  std::set<std::string> names = silent_aggregations(program);
  for (std::size_t id = 0; id < program.aggregations.size(); ++id) {
    if (!tables_of(program).empty() && !is_shown(program, id)) {
      names.insert(program.aggregations[id].name.substr(1));
    }
  }
  return names;
}

std::set<std::string> silent_aggregations(const Program& program) {
  std::set<std::string> silent;
  std::set<std::string> shown;
  for (const Action& action : program.actions) {
    if (action.is_dead || action.builtin->name != "printa") {
      continue;
    }
    const bool is_silent =
        action.format && action.format->conversions.empty() && action.format->suffix.empty();
    for (const std::size_t id : action.aggregations) {
      (is_silent ? silent : shown).insert(program.aggregations[id].name.substr(1));
    }
  }
  std::erase_if(silent, [&](const std::string& name) { return shown.contains(name); });
  return tables_of(program).empty() ? std::set<std::string>() : silent;
}

std::unique_ptr<ResultWriter> make_result_writer(ResultFormat format, const Program& program,
                                                 OutputFile& output, const Messenger& messenger) {
  switch (format) {
    case ResultFormat::json:
      return make_json_writer(output);
    case ResultFormat::csv:
      return tables_of(program).empty() ? make_csv_writer(output, program)
                                        : make_table_csv_writer(output, program, messenger);
    case ResultFormat::folded:
      return make_stack_writer(write_folded, "folded", output, program, messenger);
    case ResultFormat::svg:
      return make_stack_writer(flame::write_svg, "svg", output, program, messenger);
    case ResultFormat::pprof:
      return make_stack_writer(write_pprof, "pprof", output, program, messenger);
    case ResultFormat::markdown:
      return make_markdown_writer(output, program);
    case ResultFormat::text:
      break;
  }
  return nullptr;
}

Result run_in_format(Session& session, ResultFormat format, const RunRequest& request) {
  const std::unique_ptr<ResultWriter> writer =
      make_result_writer(format, session.program(), request.output, session.trace().messenger());
  if (!writer) {
    return session.run(request);
  }
  OutputFile text = OutputFile::nowhere();
  Result result =
      session.run({text, writer.get(), request.wants_aggregations, request.after_batch,
                   request.part, request.doubts, request.wants_tables, request.prints_at_end});
  if (request.part.stage == RunPart::Stage::events) {
    writer->end_part();
  } else {
    writer->finish(result);
  }
  return result;
}

}  // namespace dtq
