// Reads a log that a test spells out, and puts what fired into words that a test can compare.
#pragma once

#include <doctest/doctest.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/read_trace.h"

namespace dtq::test {

using Lines = std::vector<std::string>;

inline const ProbeName entries = {"syscall", "", "", "entry"};
inline const ProbeName returns = {"syscall", "", "", "return"};
inline const ProbeName calls = {"syscall", "", "", ""};
inline const ProbeName lives = {"proc", "", "", ""};

// With arg0 to arg5, errno, ppid and the proc provider's arguments.
ReadTrace read_log_at(const std::string& path, const ProbeName& pattern);
// A line end at the start of `text` is dropped, so that a raw string can begin on its own line.
ReadTrace read_log(std::string_view text, const ProbeName& pattern = calls,
                   std::string_view file_name = "log");

// One line for each firing. The layout is fmt's, and can name {probe}, {time}, {us}, {pid}, {tid},
// {ppid}, {name}, {errno} and {arg0} to {arg5}. A missing value is "?" and a stand-in address "*".
Lines show(const ReadTrace& trace, std::string_view layout);

// Without the file's name.
Lines losses(const ReadTrace& trace);
Lines notices_with(const ReadTrace& trace, std::string_view words);

// What copyinstr() would find in `firing` at the address that an argument of `entry` holds.
std::optional<std::string> string_at(const Firing& entry, std::string_view argument,
                                     const Firing& firing);

}  // namespace dtq::test

template <>
struct doctest::StringMaker<dtq::test::Lines> {
  static doctest::String convert(const dtq::test::Lines& lines);
};
