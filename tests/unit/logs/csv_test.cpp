#include <doctest/doctest.h>

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/input/line_reader.h"
#include "tests/support/files.h"
#include "tests/support/read_text.h"
#include "tests/support/truncation.h"

namespace dtq::test {
namespace {

using doctest::Contains;

std::string as_utf16(std::string_view ascii) {
  std::string wide = "\xff\xfe";
  for (const char c : ascii) {
    wide += {c, '\0'};
  }
  return wide;
}

TEST_CASE("csv: a table is the same however it was saved") {
  const std::string rows = "2024-03-02 10:00:01,b,1500.5\n2024-03-02 10:00:00,a,0.25\n";
  const std::vector<std::string> variants = {
      "ts,event,cost\n" + rows,
      "\xef\xbb\xbfTS,Event,COST\n" + rows,
      as_utf16("ts,event,cost\n" + rows),
      "Requests of March\n\nExported by,someone,\nts,event,cost\n" + rows,
      "```csv\nts,event,cost,\n" + rows + ",,\n \n```\n",
      "ts,event,cost\n,,ms\n" + rows + "ts,event,cost\nTotal,,1500.75\n",
      "ts,event,cost\r\n2024-03-02 10:00:01,b,1500.5\r2024-03-02 10:00:00,a,0.25",
      "sep=;\nts;event;cost\n02.03.2024 10:00:01;b;1.500,5\n02.03.2024 10:00:00;a;0,25\n",
      "cost\tevent\tts\n1500.5\tb\t2024-03-02T10:00:01Z\n.25\ta\t2024-03-02T11:00:00+01:00\n",
      R"("ts", "event", "cost"
"Mar 2, 2024 10:00:01", b , "1,500.5"
2 Mar 2024 10:00, a, 25e-2
)",
  };
  for (const std::string& variant : variants) {
    CAPTURE(variant);
    const ReadTrace trace = read_text(variant, {{"args->cost"}}, {{"scale", "cost=100"}});
    REQUIRE(values_of(trace, "args->cost") == "25 150050");
    CHECK(trace.firings[0].probe.name == "a");
    CHECK(trace.firings[0].time == 1'709'373'600'000'000'000);
  }
}

TEST_CASE("csv: quotes") {
  const ReadTrace trace = read_text(
      "name,text\na,\"x,\"\"y\"\"\r\nz\"\nb,\"GET /\" 200\nc,5\"\nd,\"open\ne,\"shut\"\nf,\n",
      {{"args->text", FieldType::string}});
  CHECK(values_of(trace, "args->text") == "x,\"y\"\r\nz \"GET /\" 200 5\" shut ");
  CHECK(contains(messages_of(trace), "line 6: a quote that is never closed; 1 record skipped"));
}

TEST_CASE("csv: rows of another width, and times of another form, are counted") {
  const ReadTrace trace =
      read_text("ts_s,n\n1,1\n2\n3,3,3\n# note\nlater,4\n5,\n6,N/A\n7,7,\n", {{"args->n"}});
  CHECK(values_of(trace, "args->n") == "1 ? ? 7");
  CHECK(contains(messages_of(trace), "line 3: a row that does not have the header's 2 columns; 2"));
  CHECK(contains(messages_of(trace), "line 6 (`later`)"));
}

TEST_CASE("csv: a number that can be read in two ways is refused") {
  const std::string table = "name,n\na,\"1,234\"\n";
  CHECK_THROWS_WITH_AS(read_text(table, {{"args->n"}}), Contains("--decimal-mark"), Error);
  CHECK(values_of(read_text(table, {{"args->n"}}, {{"decimal-mark", "."}}), "args->n") == "1234");
  CHECK(values_of(read_text(table + "a,\"1,000,000\"\n", {{"args->n"}}), "args->n") ==
        "1234 1000000");
  CHECK(values_of(read_text("x;n\n0,5;40.000\n", {{"args->n"}}), "args->n") == "40000");
}

TEST_CASE("csv: codes stay text, and headings may repeat or be missing") {
  const ReadTrace trace =
      read_text(",mode,n,n\n0,0644,1,2\n",
                {{"args->mode", FieldType::string}, {"args->n_2"}, {"args->column_1"}});
  CHECK(values_of(trace, "args->mode") == "0644");
  CHECK(values_of(trace, "args->n_2") == "2");
  CHECK(values_of(trace, "args->column_1") == "0");
  CHECK(trace.firings.at(0).probe.name == "row");
}

TEST_CASE("csv: other text with commas is in no format") {
  for (const char* text :
       {"Dear all,\nwell, it works, mostly.\nYours, truly\n", "1,2,3\n4,5,6\n", "{\"a\", \"b\"},\n",
        "one\n1\n2\n", "#include <a>\nvoid f(int a, int b);\nint x;\n}\n}\nreturn {\n  name, 1};\n",
        "{\n  \"name\": \"app\",\n  \"version\": 1\n}\n"}) {
    CHECK_THROWS_WITH_AS(read_text(text), Contains("no format"), Error);
  }
}

TEST_CASE("csv: a row past the limit is skipped, and the next is read") {
  const std::string cell(LineReader::max_length + 1, 'x');
  const ReadTrace trace = read_text("name,n\na,1\n" + cell + ",2\nc,3\n", {{"args->n"}});
  CHECK(values_of(trace, "args->n") == "1 3");
  CHECK(contains(messages_of(trace), "line 3: a row of over 16 MiB; 1 record"));
}

TEST_CASE("csv: a table cut at any offset gives its whole rows") {
  const std::string table = read_file(trace_path("requests.csv"));
  read_every_prefix(table, {}, [&](std::size_t size, const ReadTrace& trace) {
    const std::string_view prefix = std::string_view(table).substr(0, size);
    const std::size_t lines = std::ranges::count(prefix, '\n') + (prefix.ends_with('\n') ? 0 : 1);
    CHECK(trace.firings.size() + trace.report.total(Loss::input_truncated) == lines - 1);
  });
}

}  // namespace
}  // namespace dtq::test
