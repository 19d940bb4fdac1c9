#include <doctest/doctest.h>
#include <dtq/dtq.h>
#include <protozero/pbf_reader.hpp>
#include <zlib.h>

#include <map>

#include "tests/support/files.h"
#include "tests/support/live.h"

namespace dtq::test {
namespace {

Events samples() {
  return Events::files({source_path("tests/cases/stack_formats/old.perf_script")});
}

std::string output_of(ResultFormat format, const Scripts& scripts,
                      const Events& events = samples()) {
  std::string output;
  Query query(events, {format, [&](std::string_view piece) { output += piece; }});
  query.compile(scripts);
  query.run();
  return output;
}

std::string gunzipped(const std::string& bytes) {
  REQUIRE(bytes.starts_with("\x1f\x8b"));
  const TemporaryFolder folder;
  gzFile file = gzopen(folder.write("file.gz", bytes).c_str(), "rb");
  std::string plain(std::size_t{1} << 16, '\0');
  plain.resize(gzread(file, plain.data(), plain.size()));
  REQUIRE(gzclose(file) == Z_OK);
  return plain;
}

// A message's fields, by the numbers that profile.proto gives them.
struct Message {
  std::map<std::uint32_t, std::uint64_t> numbers;
  std::map<std::uint32_t, std::vector<std::string>> parts;

  explicit Message(const std::string& bytes) {
    for (protozero::pbf_reader reader(bytes); reader.next();) {
      const std::uint32_t tag = reader.tag();
      if (reader.wire_type() == protozero::pbf_wire_type::varint) {
        numbers[tag] = reader.get_uint64();
      } else {
        parts[tag].push_back(reader.get_string());
      }
    }
  }

  std::vector<std::int64_t> packed(std::uint32_t tag) const {
    const std::string& bytes = parts.at(tag).at(0);
    std::vector<std::int64_t> values;
    const char* const end = bytes.data() + bytes.size();
    for (const char* next = bytes.data(); next != end;) {
      values.push_back(static_cast<std::int64_t>(protozero::decode_varint(&next, end)));
    }
    return values;
  }

  // The part whose first field is that id.
  Message find(std::uint32_t tag, std::uint64_t id) const {
    for (const std::string& part : parts.at(tag)) {
      if (Message(part).numbers.at(1) == id) {
        return Message(part);
      }
    }
    throw std::out_of_range("no part has that id");
  }
};

// The sample types, and then each sample: its frames from the innermost, and its values.
std::string pprof_of(const std::string& script, const Events& events = samples()) {
  Message profile(gunzipped(output_of(ResultFormat::pprof, {.list = {{script}}}, events)));
  const std::vector<std::string>& strings = profile.parts.at(6);
  REQUIRE(strings[0].empty());
  std::string text;
  for (const std::string& part : profile.parts.at(1)) {
    const Message type(part);
    text += strings.at(type.numbers.at(1)) + '/' + strings.at(type.numbers.at(2));
    text += type.numbers.at(1) == profile.numbers.at(14) ? " (default)\n" : "\n";
  }
  for (const std::string& part : profile.parts[2]) {
    const Message sample(part);
    for (const std::int64_t id : sample.packed(1)) {
      const Message location = profile.find(4, id);
      for (const std::string& bytes : location.parts.at(4)) {
        Message line(bytes);
        Message function = profile.find(5, line.numbers.at(1));
        text += strings.at(function.numbers.at(2));
        if (line.numbers[2] != 0) {
          text +=
              '(' + strings.at(function.numbers[4]) + ' ' + std::to_string(line.numbers[2]) + ')';
        }
      }
      const std::uint64_t mapping = location.numbers.at(2);
      text +=
          mapping == 0 ? "," : " in " + strings.at(profile.find(3, mapping).numbers.at(5)) + ',';
    }
    for (const std::int64_t value : sample.packed(2)) {
      text += ' ' + std::to_string(value);
    }
    text += '\n';
  }
  return text;
}

TEST_CASE("stack formats: pprof has the frames from the innermost, with their modules") {
  CHECK(pprof_of(R"(profile-* { @["a;b", ustack(), stack()] = count(); })") ==
        "samples/count (default)\n"
        "log in app,main in app,a;b, 1\n"
        "parse in app,main in app,a;b, 5\n"
        "copy in vmlinux,parse in app,main in app,a;b, 2\n"
        "lookup in perf-100.map,main in app,a;b, 2\n");
}

TEST_CASE(
    "stack formats: pprof has files and lines, and inlined functions in their caller's place") {
  const TemporaryFolder folder;
  const std::string trace = folder.write(
      "folded", "app`main at a.c:9;app`charge [inlined] at a.h:7;app`pay at a.c:3 1\n");
  CHECK(pprof_of("profile-* { @[ustack()] = count(); }", Events::files({trace})) ==
        "samples/count (default)\npay(a.c 3) in app,charge(a.h 7)main(a.c 9) in app, 1\n");
}

TEST_CASE("stack formats: pprof has a sample type with a unit for each aggregation and table") {
  CHECK(pprof_of(R"(BEGIN {
      @wait_us["a"] = sum(1.5); @bytes["b"] = sum(-7); @calls_ns["c"] = count();
      @load["d"] = avg(0.25); row("t", "NAME", "e", "TIME", as_duration(9)); })") ==
        "wait_us/nanoseconds (default)\nbytes/bytes\ncalls_ns/count\nload/millionths\n"
        "t/nanoseconds\n"
        "a, 1500 0 0 0 0\nb, 0 -7 0 0 0\nc, 0 0 1 0 0\nd, 0 0 0 250000 0\ne, 0 0 0 0 9\n");
  CHECK(pprof_of("profile-* /pid < 0/ { @n = count(); }") == "samples/count (default)\n");
  CHECK_THROWS_WITH(pprof_of("BEGIN { @ms = sum(1L << 62); }"),
                    "@ms has the value 4611686018427387904, which is too large for a pprof file");
}

TEST_CASE("stack formats: files with no script get summary, or else profile") {
  for (const auto& [format, name] :
       {std::pair(ResultFormat::text, "summary"), std::pair(ResultFormat::svg, "profile")}) {
    CHECK(output_of(format, {}) == output_of(format, {.list = {Script::load(name)}}));
  }
}

TEST_CASE("stack formats: the library's diff draws a flame graph, and writes no pprof file") {
  const Scripts scripts = {.list = {{"profile-* { @[ustack()] = count(); }"}}};
  std::string svg;
  Query(samples(), {ResultFormat::svg, [&](std::string_view piece) { svg += piece; }})
      .diff(samples(), scripts);
  CHECK(svg.find("+0.00 points") != std::string::npos);
  CHECK_THROWS_AS(Query(samples(), {ResultFormat::pprof}).diff(samples(), scripts), UsageError);
}

}  // namespace
}  // namespace dtq::test
