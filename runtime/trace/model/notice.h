#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dtq {

// What a notice means for trust in the answer. Recordings store these numbers.
enum class Bearing : std::uint8_t {
  none,
  // The trace lacks events, or has them wrong.
  gap,
  // The same, but only for a script that names a system call which is nowhere in the trace.
  gap_in_calls,
  // Or for one that times system calls.
  gap_in_call_times,
  // The traced command has failed.
  failed_command,
  // A gap, but only for a script that follows threads on and off their CPUs.
  gap_in_switches,
};

// A fact about a trace that is no damage. Programs go by its code and its bearing, and never by
// its wording.
struct Notice {
  Bearing bearing = Bearing::none;
  std::string code;
  // Each `{}` stands for the next of the figures.
  std::string wording;
  std::vector<std::string> figures;

  template <typename... Figures>
  static Notice of(Bearing bearing, std::string_view code,
                   fmt::format_string<const Figures&...> wording, const Figures&... figures) {
    const fmt::string_view words = wording;
    return {
        bearing, std::string(code), {words.begin(), words.end()}, {fmt::format("{}", figures)...}};
  }
  template <typename... Figures>
  static Notice remark(std::string_view code, fmt::format_string<const Figures&...> wording,
                       const Figures&... figures) {
    return of(Bearing::none, code, wording, figures...);
  }
  template <typename... Figures>
  static Notice gap(std::string_view code, fmt::format_string<const Figures&...> wording,
                    const Figures&... figures) {
    return of(Bearing::gap, code, wording, figures...);
  }

  // With the name of the input in front.
  Notice about(std::string_view input) const;

  bool operator==(const Notice&) const = default;
};

// One line for the user.
std::string describe(const Notice& notice);

}  // namespace dtq
