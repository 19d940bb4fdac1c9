#include "runtime/trace/live/switch_audit.h"

#include <doctest/doctest.h>

namespace dtq::live {
namespace {

TEST_CASE("switch audit: a wakeup or a switch that never came is counted as lost") {
  SwitchAudit audit(/*expects_wakeups=*/true);
  const auto lacks = [&](std::uint8_t kind, Word first = 0) {
    const std::array<Word, 2> words = {first, 7};
    std::string bytes;
    EventHeader header = {};
    header.tid = kind == task_enqueued ? 1 : 7;
    header.kind = kind;
    encode(bytes, header, words, {});
    return audit.lacks_switch_in(Event(bytes.data()));
  };
  const auto lost = [&] {
    TraceReport report;
    audit.finish(report);
    return report.notices().empty() ? 0 : std::stoi(report.notices()[0].figures.at(0));
  };

  CHECK(!lacks(switched_out, departure_asleep));
  CHECK(!lacks(task_enqueued));
  CHECK(!lacks(switched_in));
  CHECK(!lacks(switched_out, departure_preempted));
  CHECK(!lacks(switched_in));
  CHECK(!lacks(call_entry));
  CHECK(lost() == 0);

  CHECK(!lacks(switched_out, departure_preempted));
  CHECK(lacks(call_return));
  CHECK(!lacks(call_entry));
  CHECK(lost() == 1);

  CHECK(!lacks(switched_out, departure_asleep));
  CHECK(!lacks(switched_in));
  CHECK(lost() == 2);
}

}  // namespace
}  // namespace dtq::live
