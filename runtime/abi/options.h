// What `-x`, `#pragma D option` and setopt() can set.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "runtime/base/word.h"

namespace dtq {

struct Options {
  // Compiling.
  bool allow_empty_script = false;
  bool allow_unused_arguments = false;
  bool allow_unmatched_probes = false;
  bool allow_destructive = false;
  bool default_arguments = false;
  bool skip_libraries = false;
  bool preprocess = false;
  std::string preprocessor = "cpp";
  std::vector<std::string> defines;
  std::vector<std::string> undefines;
  std::vector<std::string> include_folders;
  std::vector<std::string> library_folders;

  // Limits. With 0, there is none on strings, and the compiler chooses that on the state.
  std::uint64_t string_limit = 0;
  std::uint64_t scratch_size = 64 << 10;
  std::uint64_t state_size = 0;
  std::uint64_t speculation_count = 1;
  std::uint64_t speculation_size = 4 << 20;
  std::uint64_t stack_frames = 0;
  std::uint64_t user_stack_frames = 0;
  bool source_lines = false;

  // Live tracing.
  std::string backend = "auto";
  // 0 leaves it to the back end.
  std::uint64_t buffer_size = 0;
  std::uint64_t copy_size = 4 << 10;
  std::uint64_t user_stack_size = 32 << 10;

  // Output.
  bool quiet = false;
  bool flow_indent = false;
  bool raw_bytes = false;
  bool redraw = false;
  std::uint64_t stack_indent = 14;
  std::uint64_t print_size = 8 << 10;
  bool sort_by_key = false;
  bool sort_in_reverse = false;
  std::uint64_t sort_key_position = 0;
  std::uint64_t sort_position = 0;

  // 0 stands for as many as there are processors.
  std::uint64_t jobs = 0;
  std::uint64_t random_seed = 0;
  Time status_period = 0;

  // The options that have been set and have no effect, each once.
  std::vector<std::string_view> ignored;

  std::uint64_t longest_string() const { return string_limit != 0 ? string_limit : 1U << 31; }
  // The bytes that a string takes in a struct.
  std::uint64_t string_size() const { return string_limit != 0 ? string_limit : 256; }
  // How many a live source copies of one. One byte more than the limit shows that it is too long.
  std::uint64_t copied_string_size() const {
    return string_limit != 0 ? string_limit + 1 : copy_size;
  }
};

struct OptionDescriptor {
  // An option that only tunes DTrace's own machinery is checked as one of these, then ignored.
  enum class Ignored : std::uint8_t { flag, number, rate, text };
  struct Number {
    std::uint64_t Options::* member;
    std::uint64_t least;
    std::uint64_t most;
  };
  struct Rate {
    Time Options::* period;
  };
  // An option that would change the answer, and that dtq lacks.
  struct Refused {};

  std::string_view name;
  std::variant<bool Options::*, Number, Rate, std::string Options::*,
               std::vector<std::string> Options::*, Ignored, Refused>
      target;
  std::string_view doc = {};
  // Whether setopt() may change it while the script runs.
  bool is_dynamic = false;
};

std::span<const OptionDescriptor> option_descriptors();

enum class OptionTime : bool { before_run, during_run };

// Throws Error, saying what is wrong with the name or the value.
void set_option(Options& options, std::string_view name, std::optional<std::string_view> value,
                OptionTime when = OptionTime::before_run);

// The same for "name" or "name=value".
void set_option(Options& options, std::string_view assignment);

// How many threads such assignments allow.
std::size_t jobs_allowed_by(std::span<const std::string> assignments);

// Tells the user that these options, of which there is at least one, have no effect.
std::string describe_ignored(std::span<const std::string_view> names);

// The period that "5s", "10msec", "997" or "100hz" stands for.
std::optional<Time> parse_interval(std::string_view text);

}  // namespace dtq
