#include "runtime/abi/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include "runtime/base/error.h"
#include "runtime/base/spelling.h"
#include "runtime/base/threads/job_count.h"

namespace dtq {
namespace {

using Ignored = OptionDescriptor::Ignored;
using Number = OptionDescriptor::Number;
using Rate = OptionDescriptor::Rate;
using Refused = OptionDescriptor::Refused;

constexpr std::uint64_t no_limit = std::numeric_limits<std::int64_t>::max();
constexpr std::uint64_t megabyte = 1 << 20;
constexpr bool dynamic = true;

constexpr auto descriptors = std::to_array<OptionDescriptor>({
    {"aggsortkey", &Options::sort_by_key, "Sort aggregations by key, not by value.", dynamic},
    {"aggsortkeypos", Number{&Options::sort_key_position, 0, no_limit},
     "The key to compare first, counting from 0.", dynamic},
    {"aggsortpos", Number{&Options::sort_position, 0, no_limit},
     "The aggregation to sort by when printa() joins several, counting from 0.", dynamic},
    {"aggsortrev", &Options::sort_in_reverse, "Sort aggregations in descending order.", dynamic},
    {"argref", &Options::allow_unused_arguments, "Allow macro arguments that the script ignores."},
    {"backend", &Options::backend,
     "How to trace live: `bpf`, `ptrace`, or `auto` for the best one."},
    {"bufsize", Number{&Options::buffer_size, 0, 1024 * megabyte},
     "Bytes of live events that can wait for each CPU (`-b`). With 0, dtq chooses."},
    {"copysize", Number{&Options::copy_size, 1, 32 << 10},
     "The most bytes that a live copyinstr() gets, or a copyin() whose size is not a constant."},
    {"cpp", &Options::preprocess, "Run the C preprocessor on script files (`-C`)."},
    {"cpppath", &Options::preprocessor, "The preprocessor to run."},
    {"defaultargs", &Options::default_arguments,
     "A macro argument that is not given is 0 or \"\"."},
    {"define", &Options::defines, "Define a preprocessor macro (`-D`)."},
    {"destructive", &Options::allow_destructive,
     "Allow system(), freopen(), raise() and stop() (`-w`)."},
    {"empty", &Options::allow_empty_script, "Allow a script with nothing in it."},
    {"flowindent", &Options::flow_indent, "Indent output by entry and return (`-F`).", dynamic},
    {"incdir", &Options::include_folders, "Add a folder for `#include` (`-I`)."},
    {"jobs", Number{&Options::jobs, 0, 1024},
     "How many threads may work on a recording (`-j`). With 0, one for each processor."},
    {"libdir", &Options::library_folders, "Load the `.d` libraries in a folder (`-L`)."},
    {"lines", &Options::source_lines,
     "Give each frame of a ustack() its file and line, and make inlined functions frames."},
    {"nolibs", &Options::skip_libraries, "Load no `.d` library, bundled or other."},
    {"nspec", Number{&Options::speculation_count, 0, megabyte},
     "How many speculations can be open at once."},
    {"printsize", Number{&Options::print_size, 1, megabyte},
     "The most bytes of an object that print() shows.", dynamic},
    {"quiet", &Options::quiet, "Print only what the script prints (`-q`).", dynamic},
    {"randseed", Number{&Options::random_seed, 0, no_limit}, "The seed of rand()."},
    {"rawbytes", &Options::raw_bytes, "Show traced values as hexadecimal dumps.", dynamic},
    {"redraw", &Options::redraw,
     "On a terminal, what a tick prints takes the place of what the last one did (`--redraw`)."},
    {"scratchsize", Number{&Options::scratch_size, 1, 16 * megabyte},
     "Bytes that the clauses of one firing may take with alloca() and copyin()."},
    {"specsize", Number{&Options::speculation_size, 0, no_limit},
     "Bytes that one speculation may hold."},
    {"stackframes", Number{&Options::stack_frames, 1, 4096},
     "The most frames in a stack(). Unset, it has all."},
    {"stackindent", Number{&Options::stack_indent, 0, 1024}, "Spaces before each frame of a stack.",
     dynamic},
    {"statesize", Number{&Options::state_size, 1, no_limit},
     "Bytes for variables, aggregations and their strings. Past it, new keys are dropped. Unset, "
     "it is three quarters of the machine's memory, or 1g when tracing live."},
    {"statusrate", Rate{&Options::status_period},
     "With no trace, how often to look whether exit() was called. Unset, END follows at once."},
    {"strsize", Number{&Options::string_limit, 2, megabyte},
     "The longest string, in bytes. Unset, no string is cut, and one in a struct has 256 bytes."},
    {"undef", &Options::undefines, "Undefine a preprocessor macro (`-U`)."},
    {"ustackframes", Number{&Options::user_stack_frames, 1, 4096},
     "The most frames in a ustack(). Unset, it has all."},
    {"ustacksize", Number{&Options::user_stack_size, 1 << 10, 60 << 10},
     "The most bytes of a thread's stack that are copied to unwind a live ustack()."},
    {"zdefs", &Options::allow_unmatched_probes, "Allow descriptions that match no probe (`-Z`)."},

    {"agghist", Ignored::flag, {}, dynamic},
    {"aggpack", Ignored::flag, {}, dynamic},
    {"aggrate", Ignored::rate, {}, dynamic},
    {"aggsize", Ignored::number},
    {"aggzoom", Ignored::flag, {}, dynamic},
    {"amin", Ignored::text},
    {"bpflog", Ignored::flag},
    {"bpflogsize", Ignored::number},
    {"bufpolicy", Ignored::text},
    {"bufresize", Ignored::text},
    {"cleanrate", Ignored::rate},
    {"cpphdrs", Ignored::flag},
    {"core", Ignored::flag},
    {"ctfpath", Ignored::text},
    {"debug", Ignored::flag},
    {"disasm", Ignored::text},
    {"droptags", Ignored::flag},
    {"dynvarsize", Ignored::number},
    {"encoding", Ignored::text},
    {"errtags", Ignored::flag},
    {"evaltime", Ignored::text},
    {"iregs", Ignored::number},
    {"jstackframes", Ignored::number},
    {"jstackstrsize", Ignored::number},
    {"kdefs", Ignored::flag},
    {"knodefs", Ignored::flag},
    {"late", Ignored::text},
    {"lazyload", Ignored::flag},
    {"linkmode", Ignored::text},
    {"lockmem", Ignored::text},
    {"maxframes", Ignored::number},
    {"modpath", Ignored::text},
    {"noresolve", Ignored::flag},
    {"pcapsize", Ignored::number},
    {"pgmax", Ignored::number},
    {"preallocate", Ignored::number},
    {"quietresize", Ignored::flag, {}, dynamic},
    {"stdc", Ignored::text},
    {"switchrate", Ignored::rate, {}, dynamic},
    {"syslibdir", Ignored::text},
    {"temporal", Ignored::flag},
    {"tregs", Ignored::number},
    {"udefs", Ignored::flag},
    {"unodefs", Ignored::flag},
    {"verbose", Ignored::flag},
    {"version", Ignored::text},

    {"aggpercpu", Refused{}, "add `cpu` to the aggregation's keys"},
    {"cpu", Refused{}, "test `cpu` in the predicates"},
    {"grabanon", Refused{}, "read a recording with -r"},
});

struct Unit {
  std::string_view suffix;
  std::uint64_t factor;
};

constexpr std::uint64_t second = 1'000'000'000;
constexpr auto size_units = std::to_array<Unit>(
    {{"", 1}, {"k", 1 << 10}, {"m", megabyte}, {"g", 1 << 30}, {"t", megabyte << 20}});
constexpr auto time_units = std::to_array<Unit>({{"ns", 1},
                                                 {"nsec", 1},
                                                 {"us", 1'000},
                                                 {"usec", 1'000},
                                                 {"ms", 1'000'000},
                                                 {"msec", 1'000'000},
                                                 {"s", second},
                                                 {"sec", second},
                                                 {"m", 60 * second},
                                                 {"min", 60 * second},
                                                 {"h", 3'600 * second},
                                                 {"hour", 3'600 * second},
                                                 {"d", 86'400 * second},
                                                 {"day", 86'400 * second}});
constexpr auto hertz_units = std::to_array<Unit>({{"", 1}, {"hz", 1}});

std::optional<std::uint64_t> parse_quantity(std::string_view text, std::span<const Unit> units) {
  const bool is_hexadecimal = text.starts_with("0x");
  const char* end = text.data() + text.size();
  std::uint64_t number = 0;
  const auto [suffix, status] = std::from_chars(text.data() + (is_hexadecimal ? 2 : 0), end, number,
                                                is_hexadecimal ? 16 : 10);
  const auto unit = std::ranges::find(units, lower_case({suffix, end}), &Unit::suffix);
  if (status != std::errc() || unit == units.end() || number > no_limit / unit->factor) {
    return std::nullopt;
  }
  return number * unit->factor;
}

// Checks a value against one kind of option, and stores it.
class Setter {
 public:
  Setter(Options& options, const OptionDescriptor& option, std::optional<std::string_view> value)
      : options_(options), option_(option), value_(value) {}

  void operator()(bool Options::* member) const { options_.*member = flag(); }
  void operator()(std::string Options::* member) const { options_.*member = text(); }
  void operator()(std::vector<std::string> Options::* member) const {
    (options_.*member).emplace_back(text());
  }

  void operator()(const Number& target) const {
    const std::uint64_t value = number();
    if (value < target.least || value > target.most) {
      refuse(target.most == no_limit ? fmt::format("at least {}", target.least)
                                     : fmt::format("{} to {}", target.least, target.most));
    }
    options_.*target.member = value;
  }

  void operator()(Ignored kind) const {
    if (kind == Ignored::flag) {
      flag();
    } else if (kind == Ignored::number) {
      number();
    } else if (kind == Ignored::rate) {
      period();
    }
    if (std::ranges::count(options_.ignored, option_.name) == 0) {
      options_.ignored.push_back(option_.name);
    }
  }

  void operator()(const Rate& target) const { options_.*target.period = period(); }

  void operator()(Refused /*kind*/) const {
    throw Error(fmt::format("dtq has no option `{}`; {}", option_.name, option_.doc));
  }

 private:
  [[noreturn]] void refuse(std::string_view wanted) const {
    throw Error(fmt::format("option `{}` takes {}, not `{}`", option_.name, wanted, *value_));
  }

  std::string_view text() const {
    if (!value_) {
      throw Error(fmt::format("option `{0}` needs a value: {0}=VALUE", option_.name));
    }
    return *value_;
  }

  bool flag() const {
    constexpr std::array yes = {"", "1", "yes", "true", "on", "set", "enable", "enabled"};
    constexpr std::array no = {"0", "no", "false", "off", "unset", "disable", "disabled"};
    const std::string word = lower_case(value_.value_or(""));
    if (std::ranges::count(yes, word) + std::ranges::count(no, word) == 0) {
      refuse("yes or no");
    }
    return std::ranges::count(yes, word) != 0;
  }

  Time period() const {
    const std::optional<Time> value = text() == "0" ? 0 : parse_interval(text());
    if (!value) {
      refuse("a rate or an interval, such as 10hz or 100ms");
    }
    return *value;
  }

  std::uint64_t number() const {
    const std::optional<std::uint64_t> value = parse_quantity(text(), size_units);
    if (!value) {
      refuse("a whole number, with k, m, g or t after it if wanted");
    }
    return *value;
  }

  Options& options_;
  const OptionDescriptor& option_;
  std::optional<std::string_view> value_;
};

}  // namespace

std::span<const OptionDescriptor> option_descriptors() {
  return descriptors;
}

void set_option(Options& options, std::string_view name, std::optional<std::string_view> value,
                OptionTime when) {
  const auto* const option = std::ranges::find(descriptors, name, &OptionDescriptor::name);
  if (option == descriptors.end()) {
    std::vector<std::string> names;
    names.reserve(descriptors.size());
    for (const OptionDescriptor& known : descriptors) {
      names.emplace_back(known.name);
    }
    const std::string hint = did_you_mean(name, names);
    throw Error(fmt::format("there is no option `{}`; {}", name,
                            hint.empty() ? "docs/options.md lists them" : hint));
  }
  if (when == OptionTime::during_run && !option->is_dynamic) {
    throw Error(fmt::format("option `{}` cannot change while the script runs", name));
  }
  std::visit(Setter(options, *option, value), option->target);
}

void set_option(Options& options, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    set_option(options, assignment, std::nullopt);
  } else {
    set_option(options, assignment.substr(0, equals), assignment.substr(equals + 1));
  }
}

std::size_t jobs_allowed_by(std::span<const std::string> assignments) {
  Options options;
  for (const std::string& assignment : assignments) {
    if (assignment.starts_with("jobs=")) {
      set_option(options, assignment);
    }
  }
  return job_count(options.jobs);
}

std::string describe_ignored(std::span<const std::string_view> names) {
  const bool is_about_memory = std::ranges::any_of(
      names, [](std::string_view name) { return name == "aggsize" || name == "dynvarsize"; });
  return fmt::format("the option{} `{}` {} no effect in dtq{}", names.size() == 1 ? "" : "s",
                     fmt::join(names, "`, `"), names.size() == 1 ? "has" : "have",
                     is_about_memory ? "; `statesize` limits a script's memory" : "");
}

std::optional<Time> parse_interval(std::string_view text) {
  if (const std::optional<std::uint64_t> hertz = parse_quantity(text, hertz_units)) {
    return *hertz == 0 ? std::nullopt : std::optional(second / *hertz);
  }
  return parse_quantity(text, time_units);
}

}  // namespace dtq
