// Builds perf.data files, from the format's description and not from the reader's code.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <linux/perf_event.h>

#include <cstdint>
#include <initializer_list>
#include <map>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/read_trace.h"

namespace dtq::test {

template <typename... Values>
std::string pack(const Values&... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

std::string words(std::initializer_list<std::int64_t> values);
// With NULs, to the next multiple of `unit` that leaves room for one.
std::string padded(std::string_view text, std::size_t unit = 8);
std::string record(std::uint32_t type, std::string_view body = {}, std::uint16_t misc = 0);

struct Where {
  Time time = 0;
  std::int32_t pid = 100;
  std::int32_t tid = pid;
  std::int32_t cpu = 0;
};

class Recording {
 public:
  using EventId = std::int64_t;
  static constexpr std::uint64_t usual_parts = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP |
                                               PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU;
  static constexpr Word kernel_ip = -0x1000;

  // The first event also asks for the records of tasks.
  EventId add_event(std::string name, std::uint32_t type, std::uint64_t config);
  EventId add_cpu_clock();
  // Each field is "DECLARATION;OFFSET;SIZE;SIGNED".
  EventId add_tracepoint(const std::string& group, const std::string& name,
                         const std::vector<std::string>& fields);
  EventId add_sys_enter();
  EventId add_sys_exit();
  perf_event_attr& attr(EventId event) { return events_.at(event - first_id).attr; }

  // `tail` is the parts that follow the CPU.
  void sample(EventId event, const Where& where, std::string_view tail = {},
              std::uint16_t misc = PERF_RECORD_MISC_KERNEL);
  // `payload` is what follows the common fields.
  void hit(EventId tracepoint, const Where& where, std::string_view payload);
  // Adds the trailer. A record at time 0 is one that perf made up.
  void kernel_record(std::uint32_t type, const Where& where, std::string_view body,
                     std::uint16_t misc = 0);
  void comm(const Where& where, std::string_view name, std::uint16_t misc = 0);
  void fork(const Where& parent, std::int32_t pid, std::int32_t tid);
  void exit(const Where& where);
  void end_round() { data += record(68); }
  // Says on which task the events were opened; -1 is all of them.
  void follow(std::int64_t pid) { data += record(73, words({1, pid, 0, 0})); }

  std::string file() const;
  std::string pipe() const;
  // Where `data` is in file().
  std::size_t data_offset() const;

  std::string machine = "x86_64";
  std::string data;
  std::map<int, std::string> other_features;

 private:
  static constexpr EventId first_id = 500;

  struct Event {
    std::string name;
    perf_event_attr attr;
  };

  std::string tracing_data() const;
  std::map<int, std::string> features() const;

  std::vector<Event> events_;
  // By group.
  std::multimap<std::string, std::string> formats_;
};

ReadTrace read_bytes(std::string_view bytes, const std::vector<ProbeName>& patterns,
                     const std::vector<Field>& fields = {});

struct Lines : std::vector<std::string> {
  using vector::vector;

  // What doctest prints when a comparison fails.
  friend std::ostream& operator<<(std::ostream& out, const Lines& lines) {
    return out << fmt::format("\n{}\n", fmt::join(lines, "\n"));
  }
};

// One for each firing: "TIME EXECNAME/TID FUNCTION:NAME", then each field's value, or "-".
Lines lines_of(const ReadTrace& trace, const std::vector<Field>& fields = {});
// The same, from file(), followed by a line for each loss.
Lines fire(const Recording& recording, const std::vector<ProbeName>& patterns,
           const std::vector<Field>& fields = {});

// The names of a provider's probes, in order of name.
Lines offered(Recording recording, std::string_view provider);
bool has_notice(const ReadTrace& trace, std::string_view part);

inline ProbeName all(const char* provider) {
  return {provider, "", "", ""};
}

}  // namespace dtq::test
