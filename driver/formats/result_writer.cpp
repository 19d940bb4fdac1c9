#include "driver/formats/result_writer.h"

#include "driver/formats/csv.h"
#include "driver/formats/folded_writer.h"
#include "driver/formats/json_lines.h"
#include "driver/formats/markdown.h"
#include "driver/formats/table_csv.h"
#include "runtime/engine/output/table_rows.h"

namespace dtq {

std::unique_ptr<ResultWriter> make_result_writer(ResultFormat format, const Program& program,
                                                 OutputFile& output, const Messenger& messenger) {
  switch (format) {
    case ResultFormat::json:
      return make_json_writer(output);
    case ResultFormat::csv:
      return tables_of(program).empty() ? make_csv_writer(output, program)
                                        : make_table_csv_writer(output, program, messenger);
    case ResultFormat::folded:
      return make_folded_writer(output, program, messenger);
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
  Result result = session.run({text, writer.get(), request.wants_aggregations, request.after_batch,
                               request.part, request.doubts});
  if (request.part.stage == RunPart::Stage::events) {
    writer->on_pause();
  } else {
    writer->finish(result);
  }
  return result;
}

}  // namespace dtq
