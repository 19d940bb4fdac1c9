#include <doctest/doctest.h>

#include <map>

#include "compiler/compile.h"
#include "runtime/engine/machine.h"
#include "runtime/engine/services.h"
#include "stdlib/builtins.h"
#include "tests/support/property.h"

namespace dtq::test {
namespace {

using Contents = std::map<Word, std::vector<Word>>;

Contents contents_of(const Aggregation& aggregation) {
  Contents contents;
  for (std::size_t entry = 0; entry < aggregation.table().size(); ++entry) {
    const std::span<const Word> value = aggregation.table().value(entry);
    contents[aggregation.table().key(entry)[0]].assign(value.begin(), value.end());
  }
  return contents;
}

TEST_CASE("aggregations: merging the parts of a trace gives what the whole trace does") {
  Catalogue catalogue;
  Warnings warnings;
  const Program program =
      compile({.scripts = {{"test.d", R"(BEGIN {
      @count[arg0] = count(); @sum[arg0] = sum(arg1); @min[arg0] = min(arg1); @max[arg0] = max(arg1);
      @avg[arg0] = avg(arg1); @stddev[arg0] = stddev(arg1); @powers[arg0] = quantize(arg1, arg0 - 2);
      @linear[arg0] = lquantize(arg1, -50, 50, 7); @log[arg0] = llquantize(arg1, 10, 0, 5, 20); })"}}},
              {catalogue, std::nullopt, {}, builtins(), engine_services()}, warnings);

  check_property(100, [&] {
    StringPool strings;
    OutputFile output("/dev/null");
    const Messenger silent = [](Severity, std::string_view) {};
    Machine whole(program, catalogue, strings, output, silent);
    Machine first(program, catalogue, strings, output, silent);
    Machine second(program, catalogue, strings, output, silent);
    for (const Word sample : *rc::gen::arbitrary<std::vector<Word>>()) {
      Batch batch(program.plan);
      batch.append(begin_probe, 0, {});
      batch.set(program.plan.argument_column(0), *rc::gen::inRange(0, 6));
      batch.set(program.plan.argument_column(1), sample >> *rc::gen::element(0, 30, 58));
      whole.handle(batch, 0, 1);
      (*rc::gen::arbitrary<bool>() ? first : second).handle(batch, 0, 1);
    }
    for (std::size_t id = 0; id < program.aggregations.size(); ++id) {
      RC_ASSERT(first.aggregation(id).merge(second.aggregation(id)));
      RC_ASSERT(contents_of(first.aggregation(id)) == contents_of(whole.aggregation(id)));
    }
  });
}

}  // namespace
}  // namespace dtq::test
