#include <doctest/doctest.h>
#include <protozero/pbf_writer.hpp>
#include <zstd.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>

#include "runtime/base/error.h"
#include "runtime/trace/formats/perfetto/packet.h"
#include "tests/support/files.h"
#include "tests/support/read_text.h"
#include "tests/support/truncation.h"

// The numbers of the fields are explained where runtime/trace/formats/perfetto/ reads them.
namespace dtq::test {
namespace {

struct Member {
  Member(std::uint32_t field, std::int64_t number) : id(field), value(number) {}
  Member(std::uint32_t field, int number) : id(field), value(number) {}
  Member(std::uint32_t field, std::string bytes) : id(field), value(std::move(bytes)) {}

  std::uint32_t id;
  std::variant<std::int64_t, std::string> value;
};

std::string message(std::initializer_list<Member> members) {
  std::string bytes;
  protozero::pbf_writer writer(bytes);
  for (const auto& [id, value] : members) {
    if (const auto* number = std::get_if<std::int64_t>(&value)) {
      writer.add_int64(id, *number);
    } else {
      writer.add_string(id, std::get<std::string>(value));
    }
  }
  return bytes;
}

std::string packet(std::initializer_list<Member> members) {
  return message({{1, message(members) + message({{10, 1}})}});
}

std::string instant(const std::string& name, int time, int clock = 0) {
  return packet({{8, time}, {58, clock}, {11, message({{9, 3}, {23, name}})}});
}

std::string snapshot(int first, int first_time, int second, int second_time) {
  return packet({{6, message({{1, message({{1, first}, {2, first_time}})},
                              {1, message({{1, second}, {2, second_time}})}})}});
}

// "a@10 b@20".
std::string outline(const ReadTrace& trace) {
  std::string text;
  for (const Firing& firing : trace.firings) {
    text += (text.empty() ? "" : " ") + firing.probe.function + '@' + std::to_string(firing.time);
  }
  return text;
}

TEST_CASE("perfetto: a time goes by the last snapshot before it, wherever that is in the file") {
  const ReadTrace trace =
      read_text(instant("early", 5, 3) + instant("awake", 150, 3) + instant("woken", 250, 3) +
                instant("own", 7, 200) + snapshot(6, 1100, 3, 100) + snapshot(6, 9200, 3, 200) +
                snapshot(200, 0, 3, 110));
  CHECK(outline(trace) == "early@1005 own@1117 awake@1150 woken@9250");
  CHECK(messages_of(trace).empty());
}

TEST_CASE("perfetto: a clock that nothing ties is taken as it is, and told if there is another") {
  CHECK(messages_of(read_text(instant("a", 5, 3) + instant("b", 6, 3))).empty());
  const ReadTrace mixed = read_text(instant("a", 5, 3) + instant("b", 6, 6));
  CHECK(outline(mixed) == "a@5 b@6");
  CHECK(contains(messages_of(mixed), "no snapshot ties"));
}

TEST_CASE("perfetto: ftrace's own clock is tied by its bundles") {
  const std::string idle = message({{1, 50}, {2, 0}, {13, message({{1, 1}, {2, 0}})}});
  const ReadTrace trace =
      read_text(packet({{1, message({{1, 0}, {2, idle}, {5, 3}, {6, 100}, {7, 1100}})}}));
  REQUIRE(trace.firings.size() == 1);
  CHECK(trace.firings[0].probe.text() == "event:power::cpu_idle");
  CHECK(trace.firings[0].time == 1050);
}

TEST_CASE("perfetto: a bundle can describe its own kinds of event") {
  const std::string fields =
      message({{1, "till_open"}, {2, message({{1, "who"}, {3, 1}, {5, 9}})}});
  const auto event = [](std::uint32_t kind) {
    return message({{1, 50}, {2, 7}, {kind, message({{1, "Ann"}})}});
  };
  const ReadTrace trace =
      read_text(packet({{1, message({{1, 0},
                                     {2, event(65'536)},
                                     {2, event(60'000)},
                                     {11, message({{1, 65'536}, {2, fields}, {3, "shop"}})}})}}),
                {{"args->who", FieldType::string}});
  CHECK(values_of(trace, "args->who") == "Ann");
  CHECK(trace.firings[0].probe.text() == "event:shop::till_open");
  CHECK(contains(messages_of(trace), "ftrace event #60000 (1)"));
}

TEST_CASE("perfetto: legacy events have the phases of JSON, and count from their thread's time") {
  const auto legacy = [](int gap, const std::string& name, std::initializer_list<Member> members) {
    return packet({{11, message({{1, gap}, {23, name}, {6, message(members)}})}});
  };
  const ReadTrace trace =
      read_text(packet({{13, 1}, {44, message({{1, 4}, {2, 5}, {6, 100}})}}) +
                    legacy(1, "x", {{2, 'X'}, {3, 5}}) + legacy(1, "f", {{2, 's'}, {6, 9}}) +
                    legacy(1, "a", {{2, 'b'}, {6, 9}}) +
                    legacy(5, "a", {{2, 'e'}, {6, 9}, {19, 6}}) + legacy(1, "o", {{2, 'O'}}),
                {{"args[0]->duration"}, {"args[0]->span"}});
  CHECK(outline(trace) == "x@101000 f@102000 a@103000 x@106000 a@108000");
  CHECK(values_of(trace, "args[0]->duration") == "5000 ? ? 5000 5000");
  CHECK(values_of(trace, "args[0]->span") == "? 1 ? ? ?");
  CHECK(trace.firings[0].thread.tid == 5);
  CHECK(trace.firings[4].thread.tid == 6);
  CHECK(contains(messages_of(trace), "track_event of another type or phase (1)"));
}

TEST_CASE("perfetto: a program's own samples count from its thread's time") {
  const std::string tables = message({{5, message({{1, 1}, {2, "draw"}})},
                                      {6, message({{1, 1}, {2, 1}})},
                                      {7, message({{1, 1}, {2, 1}})}});
  const ReadTrace trace =
      read_text(packet({{13, 1}, {44, message({{1, 4}, {2, 5}, {5, "ui"}, {6, 100}})}}) +
                    packet({{12, tables}, {54, message({{1, 1}, {2, 10}, {1, 1}, {2, 5}})}}),
                {{"ustack", FieldType::string}});
  CHECK(outline(trace) == "@110000 @110000 @115000 @115000");
  CHECK(trace.firings[1].probe.provider == "profile");
  CHECK(trace.firings[1].execname == "ui");
  CHECK(trace.firings[1].strings.at("ustack") == "draw\n");
}

TEST_CASE("perfetto: after a gap, what needs the lost state is counted until that starts afresh") {
  const auto named = [](int time, int flags, const std::string& name = "") {
    const std::string names = name.empty() ? "" : message({{2, message({{1, 1}, {2, name}})}});
    return packet({{8, time}, {13, flags}, {12, names}, {11, message({{9, 3}, {10, 1}})}});
  };
  const ReadTrace trace = read_text(named(1, 2) + named(2, 3, "a") + named(3, 2) +
                                    packet({{42, 1}}) + named(4, 2) + named(5, 3, "b"));
  CHECK(outline(trace) == "a@2 a@3 b@5");
  CHECK(trace.report.total(Loss::events_lost) == 2);
  CHECK(contains(messages_of(trace), "a writer's packets have a gap"));
}

TEST_CASE("perfetto: the trace's own statistics of loss are told") {
  const auto ftrace_stats = [](int phase, int overrun) {
    return packet({{34, message({{1, phase}, {2, message({{3, overrun}})}})}});
  };
  const ReadTrace trace = read_text(ftrace_stats(1, 10) + ftrace_stats(2, 17) +
                                    packet({{35, message({{1, message({{3, 4}})}})}}) +
                                    packet({{66, message({{17, 5}})}}));
  CHECK(trace.report.total(Loss::events_lost) == 12);
  CHECK(contains(messages_of(trace), "the oldest were overwritten"));
}

TEST_CASE("perfetto: packets may be compressed with zstd") {
  const std::string inner = instant("b", 2) + instant("c", 3);
  std::string packed(ZSTD_compressBound(inner.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), inner.data(), inner.size(), 1));
  CHECK(outline(read_text(instant("a", 1) + packet({{133, packed}}))) == "a@1 b@2 c@3");
}

TEST_CASE("perfetto: reading goes on after damage") {
  const std::string marker = "\x82\x47\x7a\x76\xb2\x8d\x42\xba\x81\xdc\x33\x32\x6d\x57\xa0\x79";
  const std::string uneven = message({{5, "a"}, {1, "\x01\x01"}, {6, std::string(1, '\0')}});
  for (const std::string& bad :
       {message({{1, "\x0f\xff"}}), packet({{11, "\x0a\x7f"}}), packet({{50, "no zlib"}}),
        packet({{133, "no zstd"}}), packet({{11, message({{9, 3}})}}), instant("x", -1),
        instant("x", 1, 64), packet({{1, message({{1, 0}, {4, uneven}})}}),
        "\n\xff\xff\x7f lost" + marker, "\n\x01\x01 junk" + marker}) {
    CAPTURE(bad);
    const ReadTrace trace = read_text(instant("a", 1) + bad + instant("b", 2));
    CHECK(outline(trace) == "a@1 b@2");
    REQUIRE(!trace.report.losses().empty());
    CHECK(trace.report.losses()[0].kind == Loss::records_damaged);
  }
}

TEST_CASE("perfetto: a file cut at any offset gives its whole packets, and says so") {
  const std::string trace = read_file(trace_path("shop.pftrace"));
  std::size_t whole = 0;
  std::size_t cut = 0;
  read_every_prefix(trace, {}, [&](std::size_t, const ReadTrace& part) {
    ++(part.report.total(Loss::input_truncated) == 0 ? whole : cut);
    CHECK(part.report.total(Loss::records_damaged) == 0);
  });
  // One for each packet.
  CHECK(whole == 20);
  CHECK(cut > trace.size() / 2);
}

TEST_CASE("perfetto: any byte may be wrong") {
  const std::string trace = read_file(trace_path("shop.pftrace"));
  std::size_t read = 0;
  for (std::size_t at = 0; at < trace.size(); ++at) {
    std::string damaged = trace;
    damaged[at] = static_cast<char>(damaged[at] ^ (1 << (at % 8)));
    try {
      read += read_text(damaged, {{"args->value"}, {"ustack", FieldType::string}}).firings.size();
    } catch (const Error& error) {
      CHECK(contains(error.what(), "no format"));
    }
  }
  CHECK(read > trace.size());
}

TEST_CASE("perfetto: other files that begin with a field 1, or a blank line, are not taken") {
  const std::string attribute = message({{1, "service.name"}, {2, message({{1, "shop"}})}});
  const std::string otlp = message({{1, message({{1, message({{1, attribute}})}, {2, ""}})}});
  const std::string pprof = message({{1, message({{1, 1}, {2, 2}})}, {2, message({{1, 1}})}});
  for (const std::string& other : {otlp, pprof, std::string("\n\n2\x06name\nP1\nmore")}) {
    CHECK(!perfetto::begins_with_packets(other, true));
  }
  CHECK(!perfetto::begins_with_packets("\n\nP1@2Z\tlog ", true));
}

}  // namespace
}  // namespace dtq::test
