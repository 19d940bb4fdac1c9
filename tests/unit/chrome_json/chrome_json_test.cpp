#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "tests/support/files.h"
#include "tests/support/property.h"
#include "tests/support/read_text.h"
#include "tests/support/truncation.h"

namespace dtq::test {
namespace {

constexpr const char* duration = "args[0]->duration";
constexpr const char* serial = "args[0]->serial";

std::string event(char phase, std::string_view name, int time, std::string_view rest = "") {
  return fmt::format(R"({{"ph":"{}","name":"{}","pid":1,"tid":1,"ts":{}{}}},)", phase, name, time,
                     rest);
}

std::string slice(std::string_view name, int time, int length) {
  return event('X', name, time, fmt::format(R"(,"dur":{})", length));
}

// "a( b( )b )a", with the other probes by name.
std::string outline(const ReadTrace& trace) {
  std::string text;
  for (const Firing& firing : trace.firings) {
    const std::string& name = firing.probe.function;
    const std::string& probe = firing.probe.name;
    text += text.empty() ? "" : " ";
    if (probe == "entry" || probe == "return") {
      text += probe == "entry" ? name + '(' : ')' + name;
    } else {
      text += fmt::format("{}:{}", name, probe);
    }
  }
  return text;
}

std::string outline(const std::string& events) {
  return outline(read_text('[' + events));
}

// Whether each return closes the latest open entry of its `self->` variables, and at its own time.
bool is_nested(const ReadTrace& trace) {
  std::map<std::uint32_t, std::vector<const Firing*>> stacks;
  for (const Firing& firing : trace.firings) {
    std::vector<const Firing*>& stack = stacks[firing.thread.slot];
    if (firing.probe.name == "entry") {
      stack.push_back(&firing);
      continue;
    }
    if (stack.empty() || stack.back()->integers.at(serial) != firing.integers.at(serial) ||
        stack.back()->time + firing.integers.at(duration) != firing.time) {
      return false;
    }
    stack.pop_back();
  }
  return std::ranges::all_of(stacks, [](const auto& entry) { return entry.second.empty(); });
}

TEST_CASE("chrome json: each phase has its probe, and metadata names the threads") {
  const ReadTrace trace =
      read_text(read_file(trace_path("phases.json")), {{duration},
                                                       {"args[0]->thread", FieldType::string},
                                                       {"args->state", FieldType::string},
                                                       {"args->number"},
                                                       {"args->layer.id"}});
  CHECK(outline(trace) ==
        "frame( fetch:begin paint( vsync:instant post:begin )paint )frame fetch:end heap:counter");
  CHECK(values_of(trace, duration) == "10000 ? 2250 ? ? 2250 10000 14000 ?");
  CHECK(values_of(trace, "args->state") == "new ? ? ? ? ? shown ? ?");
  CHECK(values_of(trace, "args->number") == "1 ? ? ? ? ? 1 ? ?");
  CHECK(values_of(trace, "args->layer.id") == "? ? 4 ? ? 4 ? ? ?");
  CHECK(values_of(trace, "args[0]->thread") == "main main main main main main main network ");
  CHECK(trace.firings[0].probe.text() == "span:ui:frame:entry");
  CHECK(trace.firings[0].execname == "browser");
  CHECK(trace.firings[7].thread.tid == 1'000'000'000);
  CHECK(trace.info.wall_clock_offset == 1'700'000'000'000'000'000);
  CHECK(contains(messages_of(read_text('[' + event('O', "object", 0) + event('s', "no id", 0))),
                 "2 events of other phases"));
}

TEST_CASE("chrome json: a flow may end more than once, and before it begins") {
  const auto flow = [](char phase, int time, int id, const char* name = "f") {
    return event(phase, name, time, fmt::format(R"(,"id":{},"bp":"e")", id));
  };
  const ReadTrace trace =
      read_text('[' + flow('s', 1, 1) + flow('f', 2, 1) + flow('f', 3, 1) + flow('f', 4, 2) +
                    flow('s', 5, 2) + flow('f', 6, 3) + flow('s', 6, 3) + flow('f', 7, 3, "g"),
                {{serial}});
  CHECK(outline(trace) == "f:begin f:end f:end f:end f:begin f:begin f:end g:end");
  CHECK(values_of(trace, serial) == "1 1 1 2 2 3 3 4");
}

TEST_CASE("chrome json: a recording of clang") {
  const std::string text = read_file(trace_path("clang.json"));
  std::size_t slices = 0;
  for (std::size_t at = 0; (at = text.find(R"("ph":"X")", at + 1)) != std::string::npos;) {
    ++slices;
  }
  const ReadTrace trace = read_text(text, {{serial}, {duration}});
  CHECK(trace.firings.size() == 2 * slices);
  CHECK(is_nested(trace));
  CHECK(messages_of(trace).empty());
}

TEST_CASE("chrome json: times keep every nanosecond, and may be negative") {
  const ReadTrace exact = read_text(R"([{"ph":"X","ts":1695835542481129.001,"dur":"0.002"}])");
  CHECK(exact.origin == 1'695'835'542'481'129'001);
  CHECK(exact.watermark == 1'695'835'542'481'129'003);
  const ReadTrace early = read_text('[' + slice("a", -5, 7));
  CHECK(early.origin == 0);
  CHECK(early.watermark == 7'000);
  CHECK(contains(messages_of(early), "later by 5000 ns"));
}

TEST_CASE("chrome json: slices that meet at one time") {
  CHECK(outline(slice("in", 0, 1) + slice("out", 0, 2) + slice("next", 2, 1) +
                slice("last", 1, 1)) == "out( in( )in last( )last )out next( )next");
  CHECK(outline(slice("a", 0, 0) + slice("b", 0, 0)) == "a( )a b( )b");
  CHECK(outline(event('B', "a", 0) + event('E', "", 0) + event('B', "b", 0) + event('E', "", 1)) ==
        "a( )a b( )b");
  CHECK(outline(slice("out", 0, 2) + event('B', "in", 1) + event('E', "", 2)) ==
        "out( in( )in )out");
  CHECK(outline(event('E', "", 2) + slice("in", 0, 2) + event('B', "out", 0)) ==
        "out( in( )in )out");
}

TEST_CASE("chrome json: what does not pair up is told") {
  const ReadTrace trace =
      read_text('[' + event('E', "", 0) + event('B', "a", 1) + slice("b", 2, 5) +
                event('E', "", 3) + event('B', "c", 8) + event('X', "d", 9));
  CHECK(outline(trace) == "a( b( )a )b c( d(");
  CHECK(contains(messages_of(trace), "2 slices never ended"));
  CHECK(contains(messages_of(trace), "1 end event had no slice"));
}

TEST_CASE("chrome json: any slices nest, with their own times, also when sorted on disk") {
  check_property(40, [] {
    const auto spans = *rc::gen::nonEmpty(rc::gen::container<std::vector<std::pair<int, int>>>(
        rc::gen::pair(rc::gen::inRange(0, 30), rc::gen::inRange(0, 12))));
    std::string text = "[";
    for (const auto& [time, length] : spans) {
      text += slice("s", time, length);
    }
    const ReadTrace trace = read_text(text, {{serial}, {duration}}, {{"sort-memory", "1k"}});
    RC_ASSERT(trace.firings.size() == 2 * spans.size());
    RC_ASSERT(is_nested(trace));
  });
}

TEST_CASE("chrome json: asynchronous spans pair up by id and name") {
  const ReadTrace trace =
      read_text('[' + event('b', "a", 0, R"(,"id":1)") + event('S', "a", 1, R"(,"id":2)") +
                    event('b', "b", 2, R"(,"id":1)") + event('e', "a", 10, R"(,"id":1)") +
                    event('e', "", 20, R"(,"id":1)") + event('F', "a", 30, R"(,"id":2)") +
                    event('e', "a", 40, R"(,"id":3)"),
                {{duration}, {serial}});
  CHECK(outline(trace) == "a:begin a:begin b:begin a:end b:end a:end a:end");
  CHECK(values_of(trace, duration) == "? ? ? 10000 18000 29000 ?");
  CHECK(values_of(trace, serial) == "1 2 3 1 3 2 4");
}

TEST_CASE("chrome json: every form of file") {
  const std::string a = R"({"ph":"i","name":"a","ts":1})";
  const std::string b = R"({"ph":"i","name":"b","ts":2})";
  for (const char* form : {"[{0},{1}]", "[\n{0},\n{1},\n", "[{0},{1},{{}}]", "{0}\n{1}\n",
                           "[{0}][{1}]", "```json\n// trace\n[{0},{1}]\n```\n",
                           R"({{"x":{{"y":["]"]}},"n":1,"traceEvents":[{0},{1}],"z":null}})",
                           R"({{"traceEvents":[{0}]}} {{"traceEvents":[{1}]}})"}) {
    const ReadTrace trace = read_text(fmt::format(fmt::runtime(form), a, b));
    CHECK(outline(trace) == "a:instant b:instant");
    CHECK(messages_of(trace).empty());
  }
}

TEST_CASE("chrome json: reading goes on after a damaged event") {
  const std::string deep = R"({"args":)" + std::string(200, '[') + std::string(200, ']') + "},";
  for (const std::string& bad :
       {std::string(R"({"ph":"X","ts":1,)"), std::string("{\"ph\":\"X,\n"), std::string("junk,"),
        std::string(R"({"ph":"X"},)"), std::string(R"({"ph":"X","ts":1,"dur":"long"},)"), deep}) {
    CAPTURE(bad);
    const ReadTrace trace = read_text('[' + slice("a", 0, 1) + bad + slice("b", 2, 1) + ']');
    CHECK(outline(trace) == "a( )a b( )b");
    CHECK(trace.report.total(Loss::records_damaged) == 1);
  }
}

TEST_CASE("chrome json: a file cut at any offset gives its whole events, and says so") {
  const std::string text = read_file(trace_path("phases.json"));
  std::size_t most = 9;
  read_every_prefix(text, {{"args->number"}}, [&](std::size_t size, const ReadTrace& trace) {
    CHECK(trace.firings.size() <= most);
    CHECK(trace.firings.size() + 2 >= most);
    most = trace.firings.size();
    CHECK(trace.report.losses().empty() == (size + 1 >= text.size()));
  });
  CHECK(most == 0);
}

TEST_CASE("chrome: an end belongs to the begin with its name") {
  const auto durations = [](const std::string& events) {
    return values_of(read_text('[' + events, {{duration}}), duration);
  };
  // Pairs that cross.
  CHECK(durations(event('B', "a", 0) + event('B', "b", 2) + event('E', "a", 3) +
                  event('E', "b", 7)) == "3000 5000 3000 5000");
  // Each is written when it is over, and both begin together.
  CHECK(outline(event('B', "in", 0) + event('E', "in", 1) + event('B', "out", 0) +
                event('E', "out", 5)) == "out( in( )in )out");
}

TEST_CASE("chrome: an asynchronous end has its begin's arguments") {
  const ReadTrace trace = read_text(
      '[' + event('b', "a", 0, R"(,"id":0,"args":{"n":1})") + event('e', "a", 1, R"(,"id":0)") +
          event('b', "a", 0, R"(,"id":0,"args":{"n":2})") + event('e', "a", 5, R"(,"id":0)"),
      {{"args->n"}});
  CHECK(values_of(trace, "args->n") == "2 1 1 2");
}

TEST_CASE("chrome: a default never displaces what a begin has said") {
  const ReadTrace trace =
      read_text('[' + event('b', "a", 0, R"(,"id":0,"args":{"n":1})") +
                    event('e', "a", 1, R"(,"id":0)") + event('e', "a", 2, R"(,"id":9)"),
                {{"args->n"}}, {{"default", "n=7"}});
  CHECK(values_of(trace, "args->n") == "1 1 7");
}

TEST_CASE("chrome: the events may follow much metadata") {
  const std::string notes(3 << 20, 'x');
  CHECK(outline(read_text(R"({"metadata":{"notes":")" + notes + R"("},"traceEvents":[)" +
                          R"({"ph":"X","name":"a","pid":1,"tid":1,"ts":1,"dur":2}]})")) == "a( )a");
}

}  // namespace
}  // namespace dtq::test
