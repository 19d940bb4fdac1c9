// What the user can say about a trace whose content leaves it open, such as which column is which.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/catalogue.h"
#include "runtime/base/error.h"

namespace dtq {

// What a column of a log can mean, beyond being a field.
enum class Role : std::uint8_t { time, name, pid, tid, cpu, comm };
inline constexpr std::size_t role_count = 6;

// The years that nanoseconds since 1970 can count.
inline constexpr int first_year = 1970;
inline constexpr int last_year = 2261;

enum class DateOrder : std::uint8_t { unknown, day_first, month_first };

// How to read one field. Each flag that names a field makes one of these.
struct FieldRule {
  std::string field;
  std::optional<FieldType> type = {};
  // Values are multiplied by ten to this power.
  std::optional<int> scale = {};
  // For the events that lack the field.
  std::optional<std::string> fallback = {};
};

struct ReadOptions {
  // The name of the format, if the content is not to decide.
  std::string format = {};
  // The regular expression whose named groups are the fields of a line.
  std::string pattern = {};
  // Of a CSV file that has no header.
  std::vector<std::string> headings = {};
  // By Role. An empty name says that no column has the role.
  std::array<std::optional<std::string>, role_count> columns = {};
  // As the power of ten that turns it into nanoseconds.
  std::optional<int> time_unit = {};
  DateOrder date_order = DateOrder::unknown;
  // Of the dates that name none. Empty if it was not given.
  std::string time_zone = {};
  // Of the first date, if the dates have none.
  std::optional<int> year = {};
  // Whether dates without a year are times even if `year` is not known.
  bool may_lack_year = false;
  // '.', ',' or 0 for unknown.
  char decimal_mark = 0;
  std::vector<FieldRule> field_rules = {};
  // Whether the caller catches LateFraction. If not, a field of a file is an integer only once the
  // whole file has been searched for a fraction.
  bool can_start_over = false;
  // Whether a system call need have no probes until the script names it or the trace shows it. To
  // set up all of them takes longer than to read a small log.
  bool lists_calls_on_demand = false;
  // How many threads may work on a trace while it is opened, which is before the script is read.
  std::size_t jobs = 1;
  // As `uname -m` gives it; empty if it was not given.
  std::string machine = {};
  std::optional<std::size_t> sort_memory = {};
};

// A file has shown a fraction in a field for which the script was compiled as an integer. Nothing
// has been printed yet, so the run can start over without `can_start_over`.
class LateFraction : public Error {
 public:
  using Error::Error;
};

// The options of a SourceContext, which may have none.
ReadOptions or_defaults(const ReadOptions* options);

// The power of ten that turns "ms", "usec" or "seconds" into nanoseconds.
std::optional<int> parse_time_unit(std::string_view name);

// Each is a flag of the command line: `--NAME VALUE`.
struct ReadFlag {
  const char* name;
  std::string_view value_name;
  std::string_view doc;
  // Throws Error, saying what is wrong with the value.
  void (*set)(ReadOptions& options, std::string_view value);
};

std::span<const ReadFlag> read_flags();

}  // namespace dtq
