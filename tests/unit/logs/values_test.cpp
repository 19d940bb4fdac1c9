#include <doctest/doctest.h>

#include <limits>

#include "runtime/base/error.h"
#include "runtime/base/input/short_text.h"
#include "runtime/trace/formats/logs/dates.h"
#include "runtime/trace/formats/records/field_table.h"
#include "tests/support/property.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

using doctest::Contains;
using records::Value;

constexpr std::int64_t second = 1'000'000'000;

TEST_CASE("values: a short text is the number that its long way gives, whatever follows it") {
  check_property(3000, [] {
    const auto character = rc::gen::weightedElement<char>({{8, '0'},
                                                           {8, '1'},
                                                           {8, '7'},
                                                           {8, '9'},
                                                           {3, '.'},
                                                           {1, '/'},
                                                           {1, ':'},
                                                           {1, '\0'},
                                                           {1, '\xb0'}});
    const auto padded = *rc::gen::container<std::string>(2 * ShortText::capacity, character);
    const std::string_view text(padded.data(), *rc::gen::inRange(0, 17));
    const ShortText packed = ShortText::of_padded(text);
    RC_ASSERT(packed == ShortText::of(text));
    RC_ASSERT(packed.integer() == records::plain_digits(text));

    const bool is_plain = !text.empty() && text[0] != '.' && std::ranges::count(text, '.') <= 1 &&
                          text.find_first_not_of("0179.") == std::string_view::npos;
    RC_ASSERT(packed.real().has_value() == (is_plain && text.size() <= 8));
    RC_ASSERT(!packed.real() || packed.real() == records::to_real({Value::Kind::bare, text}));
  });
}

std::string number(std::string_view text, int scale = 0, char mark = 0) {
  const auto result = records::to_number({Value::Kind::cell, text}, scale, mark);
  if (!result || !result->fits<std::int64_t>()) {
    return "none";
  }
  return (result->is_exact ? "" : "~") + std::to_string(static_cast<std::int64_t>(result->value));
}

std::int64_t instant(std::string_view text, DateOrder order = DateOrder::unknown) {
  const std::optional<logs::Date> date = logs::parse_date(text, order);
  return date && date->form == logs::Date::Form::whole ? date->nanoseconds : -1;
}

TEST_CASE("logs: numbers keep digits that a double would lose") {
  CHECK(number("1709373600.123456789", 9) == "1709373600123456789");
  CHECK(number("9007199254740993") == "9007199254740993");
  CHECK(number("-9223372036854775808") == "-9223372036854775808");
  CHECK(number("1.5e3") == "1500");
  CHECK(number("25E-2", 3) == "250");
  CHECK(number("12.000") == "12");
  CHECK(number("-0.0015", 3) == "~-2");
  CHECK(number("1e-400") == "~0");
  CHECK(number("0x1F") == "31");
  CHECK(number("TRUE") == "1");
  for (const char* text :
       {"", ".", "-", "1e", "1e400", "0x", "1.2.3", "12 34", "192.168.100.200"}) {
    CHECK(number(text) == "none");
  }
}

TEST_CASE("logs: a fraction is the nearest double, however it is spelt") {
  const auto real = [](std::string_view text, char mark = 0) {
    return records::to_real({Value::Kind::cell, text}, mark);
  };
  CHECK(real("0.1") == 0.1);
  CHECK(real("+1e-3") == 0.001);
  CHECK(real("\u22122.5") == -2.5);
  // Just above the middle between two doubles, by its last digit.
  CHECK(real("9007199254740993.000000000000000000000000000000001") == 9007199254740994.0);
  CHECK(real("4.9e-324") == std::numeric_limits<double>::denorm_min());
  CHECK(real("1e-400") == 0.0);
  CHECK(real("-Infinity") == -std::numeric_limits<double>::infinity());
  CHECK(real("0,1") == 0.1);
  CHECK(real("1,234.5") == 1234.5);
  CHECK(real("1.234", ',') == 1234.0);
  CHECK(real("1,234", ',') == 1.234);
  CHECK(real("0x10") == 16.0);
  CHECK(real("true") == 1.0);
  for (const char* text : {"", ".", "-", "--1", "+-1", "1e", "1.5ms", "1.2.3", "1,234", "NaN"}) {
    CHECK_MESSAGE(!real(text), text);
  }
  CHECK(!real("1.234", records::either_mark));
}

TEST_CASE("logs: a date is the same whichever one comes before it") {
  const std::vector<std::string_view> texts = {"2024-03-02T10:00:05Z",
                                               "2024-03-02T10:00:06.25Z",
                                               "2024-03-02T10:00:61Z",
                                               "2024-03-02T10:00:07.Z",
                                               "2024-03-02T10:00:7Z",
                                               "2024-03-02T10:00:071Z",
                                               "2024-03-02T10:00:07.1234567891Z",
                                               "2024-03-02T10:00:08+01:00",
                                               "2024-03-02T10:00:09,5+01:00",
                                               "2024-03-02T10:00:10",
                                               "2024-03-02T10:00:11.5",
                                               "2024-03-02T10:00",
                                               "Sat Mar  2 15:04:05 2024",
                                               "Sat Mar  2 15:04:06 2024",
                                               "Sat Mar  2 15:04:06 2025",
                                               "1970-01-01T00:00:60+00:01",
                                               "1970-01-01T00:00:05+00:01"};
  for (const std::string_view before : texts) {
    for (const std::string_view text : texts) {
      logs::DateReader reader;
      reader.read(before, DateOrder::unknown, "");
      const std::optional<logs::Date> date = reader.read(text, DateOrder::unknown, "");
      CHECK_MESSAGE((date ? date->nanoseconds : -1) == instant(text), before, ", then ", text);
    }
  }
}

TEST_CASE(
    "logs: a date is the same with any one byte changed, whether or not its like came before") {
  for (const std::string before :
       {"2024-03-02T15:04:05Z", "2024-03-02 15:04:05.1", "2024-03-02T15:04:05,12345678Z",
        "2024-03-02T15:04:05.123456+01:00", "02/Mar/2024:15:04:05 +0000"}) {
    for (std::size_t at = 0; at < before.size(); ++at) {
      for (const char byte : std::string_view("069/:. \xb0")) {
        std::string text = before;
        text[at] = byte;
        logs::DateReader reader;
        REQUIRE(reader.read(before, DateOrder::unknown, ""));
        const std::optional<logs::Date> date = reader.read(text, DateOrder::unknown, "");
        CHECK_MESSAGE((date ? date->nanoseconds : -1) == instant(text), text);
      }
    }
  }
}

TEST_CASE("logs: a comma is read only where it can mean one thing") {
  CHECK(number("1,234,567") == "1234567");
  CHECK(number("1,234.5", 1) == "12345");
  CHECK(number("1.234,5", 1) == "12345");
  CHECK(number("1\u00a0234,5", 1) == "12345");
  CHECK(number("0,125", 3) == "125");
  CHECK(number("1,234") == "none");
  CHECK(number("1,234", 3, '.') == "1234000");
  CHECK(number("1,234", 3, ',') == "1234");
}

TEST_CASE("logs: one instant in many spellings") {
  for (const char* text :
       {"2024-03-02T15:04:05Z", "2024-03-02 15:04:05", "2024-03-02t15:04:05.000z",
        "2024-03-02T20:34:05+05:30", "2024-03-02T10:04:05-0500", "2024-03-02 16:04:05+01",
        "20240302T150405Z", "2024/3/2 3:04:05 PM", "02.03.2024 15:04:05", "2-Mar-24 15:04:05",
        "02/Mar/2024:15:04:05 +0000", "Sat, 02 Mar 2024 15:04:05 GMT", "March 2, 2024 3:04:05 pm",
        "Sat Mar  2 15:04:05 UTC 2024", "Sat Mar  2 15:04:05 2024", "2024-03-02 16:04:05 +0100 CET",
        "2024-03-02T16:04:05+01:00[Europe/Paris]"}) {
    CAPTURE(std::string(text));
    CHECK(instant(text) == 1'709'391'845 * second);
  }
  CHECK(instant("1970-01-01 00:00:01,25") == 1'250'000'000);
  CHECK(instant("1970-01-01 12:00 AM") == 0);
  CHECK(instant("02/01/1970", DateOrder::day_first) == 86'400 * second);
  CHECK(instant("02/01/1970", DateOrder::month_first) == 31 * (86'400 * second));
  for (const char* text :
       {"02/01/1970", "2023-02-29", "2024-03-02 25:00", "2024-03-02 15:04 ../UTC", "20240302",
        "1969-12-31", "9999-01-01", "Mar  2 15:04:05", ""}) {
    CAPTURE(std::string(text));
    CHECK(instant(text) == -1);
  }
}

TEST_CASE("logs: any key becomes a name that D can spell") {
  CHECK(records::path_of_key("avg ms") == "avg_ms");
  CHECK(records::path_of_key("@timestamp") == "timestamp");
  CHECK(records::path_of_key("Time (\u00b5s)") == "Time_us");
  CHECK(records::path_of_key("http.status") == "http.status");
  CHECK(records::path_of_key("99th") == "_99th");
  CHECK(records::path_of_key("?") == "field");
}

TEST_CASE("logs: a time's unit comes from its column, its value or a flag, and is never guessed") {
  const auto first_time = [](std::string_view log, ReadFlags flags = {}) {
    return read_text(log, {}, flags).firings.at(0).time;
  };
  CHECK(first_time("ts_ms,name\n1.5,a\n") == 1'500'000);
  CHECK(first_time("Time (us),name\n1.5,a\n") == 1'500);
  CHECK(first_time(R"({"timeUnixNano":"1709373600123456789"})") == 1'709'373'600'123'456'789);
  CHECK(first_time("ts,name\n2 s,a\n3ms,b\n") == 3'000'000);
  CHECK(first_time("ts,name\n1.5,a\n", {{"time-unit", "s"}}) == 1'500'000'000);
  CHECK(first_time("at,name\n7,a\n", {{"time-unit", "ns"}, {"time-column", "AT"}}) == 7);
  CHECK(first_time("date,time,name\n1970-01-02,00:00:01,a\n") == 86'401 * second);

  const ReadTrace unitless = read_text("ts,n\n1700000000123,2\n-0.5,1\n", {{"args->n"}});
  CHECK(!unitless.info.has_timestamps);
  CHECK(values_of(unitless, "args->n") == "1 2");
}

TEST_CASE("logs: the order of day and month comes from the dates or from a flag") {
  const std::string open = "time,n\n02/01/1970,1\n01/02/1970,2\n";
  CHECK(!read_text(open).info.has_timestamps);
  CHECK(contains(messages_of(read_text(open)), "--date-order"));
  CHECK(values_of(read_text(open, {{"args->n"}}, {{"date-order", "mdy"}}), "args->n") == "2 1");
  CHECK(values_of(read_text(open + "13/01/1970,3\n", {{"args->n"}}), "args->n") == "1 3 2");
}

TEST_CASE("logs: times of day pass midnight") {
  const ReadTrace trace =
      read_text("time,n\n23:59:59,1\n00:00:01,3\n23:59:59.5,2\n", {{"args->n"}});
  CHECK(values_of(trace, "args->n") == "1 2 3");
  CHECK(trace.watermark == 86'401 * second);
  CHECK(!trace.info.wall_clock_offset);
}

TEST_CASE("logs: flags refuse what they cannot mean") {
  for (const auto& flag : ReadFlags{{"scale", "x=60"},
                                    {"scale", "1000"},
                                    {"time-unit", "m"},
                                    {"field-type", "x=float"},
                                    {"sort-memory", "64"},
                                    {"date-order", "ymd"},
                                    {"decimal-mark", ";"},
                                    {"default", "x"}}) {
    CHECK_THROWS_WITH_AS(read_text("{}", {}, {flag}), Contains(" takes "), Error);
  }
}

}  // namespace
}  // namespace dtq::test
