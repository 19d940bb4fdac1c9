#include "tests/support/read_trace.h"

#include <stdexcept>

#include "runtime/trace/pipeline/formats.h"

namespace dtq::test {
namespace {

Firing firing_of(const Batch& batch, std::size_t index, const std::vector<Field>& fields,
                 const SourceContext& context) {
  const Row& row = batch.rows()[index];
  Firing firing = {context.catalogue[row.probe].name,
                   row.time,
                   row.thread,
                   std::string(context.strings[row.thread.execname]),
                   {},
                   {},
                   {}};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const Word value = batch.values(index)[i];
    if ((row.missing & Column(i).mask()) != 0) {
      continue;
    }
    if (fields[i].type == FieldType::string) {
      firing.strings[fields[i].name] = batch.text(value);
    } else if (fields[i].type == FieldType::real) {
      firing.reals[fields[i].name] = real_of(value);
    } else {
      firing.integers[fields[i].name] = value;
    }
  }
  for (const Region& region : batch.regions(index)) {
    firing.memory[static_cast<Word>(region.address)] = batch.bytes(region);
  }
  return firing;
}

}  // namespace

ReadTrace read_trace(const std::string& path, const std::vector<ProbeName>& patterns,
                     const std::vector<Field>& fields, const ReadOptions& options) {
  ReadTrace result;
  Catalogue catalogue;
  StringPool strings;
  const StopRequest stop;
  const SourceContext context = {catalogue, strings, result.report, stop, &options};
  const std::unique_ptr<Source> source = open_trace(path, context);
  source->configure({});
  for (const ProbeName& pattern : patterns) {
    source->discover(pattern);
  }
  for (const Field& field : fields) {
    if (field.name.starts_with("args")) {
      source->discover_field(field.name);
    }
  }
  result.info = source->info();

  CapturePlan plan = {.columns = fields, .reads_ids = true, .reads_execname = true};
  for (const ProbeName& pattern : patterns) {
    plan.enablings.push_back({.pattern = pattern, .columns = ~ColumnMask{0}, .memory = true});
  }
  ProbeFilter filter(catalogue, plan);
  source->start(filter);

  Batch batch(plan);
  for (bool has_more = true; has_more; batch.clear()) {
    has_more = source->read(batch);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Row& row = batch.rows()[i];
      if (!batch.origin || row.time < result.watermark || row.time > batch.watermark) {
        throw std::logic_error("a row is out of order");
      }
      result.watermark = row.time;
      if (row.probe == thread_gone_probe) {
        result.retired_slots.push_back(row.thread.slot);
      } else {
        result.firings.push_back(firing_of(batch, i, fields, context));
      }
    }
    result.watermark = batch.watermark;
  }
  result.origin = batch.origin;
  return result;
}

}  // namespace dtq::test
