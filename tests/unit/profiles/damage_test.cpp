// Whatever is done to a profile or a file of spans, it is read in order or refused with an Error.
#include <doctest/doctest.h>

#include <array>
#include <string>
#include <vector>

#include "runtime/base/error.h"
#include "tests/support/files.h"
#include "tests/support/read_text.h"
#include "tests/support/truncation.h"

namespace dtq::test {
namespace {

constexpr std::array names = {"cpu.pprof",          "shop.cpuprofile",   "shop.speedscope.json",
                              "cart.jfr",           "orders.otlp.json",  "orders.otlp.pb",
                              "orders.jaeger.json", "orders.zipkin.json"};

std::vector<Field> fields() {
  return {{"ustack", FieldType::string},
          {"args->weight"},
          {"args->route", FieldType::string},
          {"args->reason", FieldType::string},
          {"args->heap.used"},
          {"args->db.rows"},
          {"args[0]->parent"}};
}

TEST_CASE("profiles and spans: a file that is cut loses no firing in silence") {
  for (const std::string name : names) {
    CAPTURE(name);
    const std::string content = read_file(trace_path(name));
    const ReadTrace whole = read_text(content, fields());
    // These are a series of parts that are each a whole file, and so may end after any of them.
    int silent_cuts =
        name == "orders.otlp.json" ? 2 : (name == "cart.jfr" || name == "orders.otlp.pb");
    read_every_prefix(content, fields(), [&](std::size_t /*size*/, const ReadTrace& trace) {
      if (trace.info.format == whole.info.format && trace.firings.size() < whole.firings.size() &&
          trace.report.losses().empty()) {
        --silent_cuts;
      }
    });
    CHECK(silent_cuts == 0);
  }
}

TEST_CASE("profiles and spans: any byte of a binary file may be wrong") {
  for (const std::string name : {"cpu.pprof", "cart.jfr", "orders.otlp.pb"}) {
    CAPTURE(name);
    const std::string content = read_file(trace_path(name));
    std::size_t read = 0;
    std::size_t refused = 0;
    for (std::size_t place = 0; place < content.size(); ++place) {
      std::string changed = content;
      changed[place] = static_cast<char>(changed[place] ^ (1 << (place % 8)));
      try {
        read += read_text(changed, fields()).firings.empty() ? 0 : 1;
      } catch (const Error&) {
        ++refused;
      }
    }
    CHECK(refused > 0);
    CHECK(read > refused);
  }
}

}  // namespace
}  // namespace dtq::test
