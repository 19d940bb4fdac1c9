#include "compiler/source/foreign_idioms.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "runtime/base/output/visible_text.h"
#include "runtime/base/regular_expression.h"
#include "runtime/base/spelling.h"

namespace dtq {
namespace {

struct ForeignNames {
  // With spaces between them.
  std::string_view names;
  std::string_view hint;
};

constexpr auto variables = std::to_array<ForeignNames>({
    {"comm", "write `execname`"},
    {"nsecs", "write `timestamp`, or `walltimestamp` for the time since 1970"},
    {"elapsed", "keep `start = timestamp;` in BEGIN, and write `timestamp - start`"},
    {"retval",
     "at a system call's `return` it is `arg0`, with any error in `errno`; at a function's, "
     "`arg1`"},
    {"kstack", "write `stack()`"},
    {"ustack", "write `ustack()`"},
    {"probe", "a probe's parts are `probeprov`, `probemod`, `probefunc` and `probename`"},
    {"func", "write `probefunc`, or `ufunc(address)` for the function at an address"},
    {"curtask", "write `curpsinfo` for the process, or `curlwpsinfo` for the thread"},
    {"username", "`uid` is the user's number"},
    {"NR FNR", "count the events yourself: `n++;`, or `@ = count();` for the total"},
    {"NF", "`present(args->NAME)` tells whether an event has a field"},
    {"FILENAME", "write `inputname`"},
    {"next", "leave events out with a predicate: `event::: /CONDITION/ { ... }`"},
    {"true false TRUE FALSE", "write 1 for true, and 0 for false"},
    {"null nil None", "write `NULL`; `present(args->NAME)` tells whether an event has a field"},
});

// In lower case, since SQL's are written in either.
constexpr auto functions = std::to_array<ForeignNames>({
    {"hist histogram", "write `@ = quantize(value)`"},
    {"lhist", "write `@ = lquantize(value, from, to, step)`"},
    {"stats", "give `count()`, `avg(value)` and `sum(value)` an aggregation each"},
    {"mean average", "write `@ = avg(value)`"},
    {"median", "write `@ = percentile(value, 50)`"},
    {"quantile quantile_cont percentile_cont", "write `@ = percentile(value, 99)`"},
    {"count_distinct approx_count_distinct uniq", "write `@ = distinct(value)`"},
    {"delete",
     "assigning 0 frees a variable: `name[key] = 0;`. `trunc(@name)` empties an "
     "aggregation"},
    {"zero", "write `clear(@name)`"},
    {"has_key", "an element that was never set is 0 or NULL, so test `name[key]`"},
    {"str", "`copyinstr(address)` reads a string; a field such as `args->path` is one already"},
    {"buf", "write `copyin(address, size)`, or `tracemem(address, size)` to print the bytes"},
    {"kstack", "write `stack()`"},
    {"ksym", "write `func(address)`"},
    {"ntop", "write `inet_ntop(family, address)`"},
    {"join", "`curpsinfo->pr_psargs` has a process's arguments, and `strjoin(a, b)` joins strings"},
    {"signal", "write `raise(signal)`"},
    {"time now systime", R"(`walltimestamp` is the event's time; `printf("%Y", ...)` shows it)"},
    {"date_trunc date_format to_char", R"(write `strftime("%F %H:%M", walltimestamp)`)"},
    {"len length", "write `strlen(text)`, or `agglen(@name)` for the number of keys"},
    {"sub gsub gensub regexp_replace", R"(`replace(text, "pattern", "with")` gives a new string)"},
    {"match regexp regexp_like regexp_matches", R"(write `matches(text, "pattern")`)"},
    {"regexp_extract regexp_substr", R"-(write `capture(text, "(pattern)", 1)`)-"},
    {"contains strcontains instr", "write `strstr(text, part) != NULL`"},
    {"strcmp strncmp", "compare strings with `==` or `<`, or with `startswith(text, prefix)`"},
    {"split_part", R"(write `split(text, "separator", n)`, which counts from 0)"},
    {"substring left right", "write `substr(text, start, length)`, which counts from 0"},
    {"lower upper", "write `tolower(text)` or `toupper(text)`"},
    {"concat sprintf", "`strjoin(a, b)` joins strings, and `lltostr(number)` makes one"},
    {"atoi atol strtol strtonum", "write `strtoll(text)`"},
    {"coalesce ifnull", "write `present(args->NAME) ? args->NAME : OTHERWISE`"},
});

std::string_view hint_for(std::string_view name, std::span<const ForeignNames> table) {
  const std::string word = fmt::format(" {} ", name);
  const auto found = std::ranges::find_if(table, [&](const ForeignNames& entry) {
    return fmt::format(" {} ", entry.names).find(word) != std::string::npos;
  });
  return found == table.end() ? "" : found->hint;
}

// A pattern must not match what a sound script could hold, since it would take the hint from an
// error that has another cause. It sees one line, without comments or what strings hold, and `^`
// is the start of the script. OPERAND is a variable or a field, and REGEX is awk's /regex/; each
// is a group. The first that fits wins.
struct Idiom {
  std::string_view pattern;
  std::string_view hint;
};

constexpr auto idioms = std::to_array<Idiom>({
    // bpftrace's probes.
    {R"(\bt(?:racepoint)?:syscalls:sys_enter_([\w*]+))", R"(write `syscall::\1:entry`)"},
    {R"(\bt(?:racepoint)?:syscalls:sys_exit_([\w*]+))", R"(write `syscall::\1:return`)"},
    {R"(\bt(?:racepoint)?:raw_syscalls:sys_enter)", "write `syscall:::entry`"},
    {R"(\bt(?:racepoint)?:raw_syscalls:sys_exit)", "write `syscall:::return`"},
    {R"(\bt(?:racepoint)?:([\w*]+):([\w*]+))", R"(write `event:\1::\2`)"},
    {R"(\b(?:kprobe|kfunc|fentry):(?:\w+:)?([\w*]+))", R"(write `fbt::\1:entry`)"},
    {R"(\b(?:kretprobe|kretfunc|fexit):(?:\w+:)?([\w*]+))", R"(write `fbt::\1:return`)"},
    {R"(\brawtracepoint:([\w*]+))", R"(write `event:::\1`)"},
    {R"(\buprobe:(?:[^\s:]*/)?([^\s:]+):([\w*]+)[^{]*\{?)", R"(write `pid$target:\1:\2:entry`)"},
    {R"(\buretprobe:(?:[^\s:]*/)?([^\s:]+):([\w*]+)[^{]*\{?)",
     R"(write `pid$target:\1:\2:return`)"},
    {R"(\busdt:[^\s{]+[^{]*\{?)", "write `PROVIDER$target:::NAME`, with `-` for `__` in the name"},
    {R"(\bi(?:nterval)?:(s|ms|us|hz):(\d+))", R"(write `tick-\2\1`)"},
    {R"(\binterval:(\d+\w*))", R"(write `tick-\1`)"},
    {R"(\bp(?:rofile)?:(s|ms|us|hz):(\d+))", R"(write `profile-\2\1`)"},
    {R"(\b(?:software|hardware):[\w-]+:\d*)",
     "`profile-997` samples the CPU, and `vminfo:::` has the page faults"},

    // Whole programs of other languages.
    {R"((?i)^\s*select\s.*\bfrom\b.*)",
     "`SELECT k, count(*) FROM log WHERE n > 5 GROUP BY k` is written "
     "`event::: /args->n > 5/ { @[args->k] = count(); }`"},
    {R"(^\s*/([^/*\s=<>]+)/.*)",
     R"(with `--read-as lines`, write `event:::line /matches(args->text, "\1")/ { ... }`)"},
    {R"(^\s*(?:\{.*\$\d|(?:\$\d+|NR|NF)\s*[=!<>~%]).*|\bprint\s+\$\w+|\$NF\b)",
     R"(a log's columns have names, as in `event::: { printf("%s\\n", args->NAME); }`; with )"
     R"(`--read-as lines`, the first word is `split(args->text, " ", 0)`)"},

    // Patterns.
    {R"(OPERAND\s*!~\s*REGEX.*)", R"(write `!matches(\1, "\2")`)"},
    {R"(OPERAND\s*=?~\s*REGEX.*)", R"(write `matches(\1, "\2")`)"},
    {R"(OPERAND\s*!~\s*["']([^"']*)["'])", R"(write `!matches(\1, "\2")`)"},
    {R"(OPERAND\s*(?:=?~|\s(?i:regexp|rlike))\s*["']([^"']*)["'])", R"(write `matches(\1, "\2")`)"},
    {R"(\b(?:gen|g)?sub\(\s*REGEX.*)", R"(`replace(text, "\1", "with")` gives a new string)"},
    {R"([(,]\s*REGEX\s*[,)])", R"(a pattern is written as a string: `"\1"`)"},
    {R"(OPERAND\s+(?i:not\s+)?(?i:i?like)\s+["'])",
     R"(write `glob(\1, "*text*")`, with `*` for `%` and `?` for `_`)"},

    // Conditions.
    {R"(\bfor\s*\(\s*\w+\s+in\s+@?(\w+))",
     R"(a loop runs over the keys of an aggregation: `for (this->key : @\1) { ... }`)"},
    {R"(OPERAND\s+(?i:not\s+)?(?i:in)\s*\()", R"(write `\1 == A || \1 == B`)"},
    {R"(OPERAND\s+(?i:between)\s+\w)", R"(write `\1 >= LOW && \1 <= HIGH`)"},
    {R"(OPERAND\s+(?i:is\s+not\s+null))", R"(for a field, write `present(\1)`)"},
    {R"(OPERAND\s+(?i:is\s+null))", R"(for a field, write `!present(\1)`)"},
    {R"(\s(?:AND|and)\s+[\w("!])", "write `&&`"},
    {R"(\s(?:OR|or)\s+[\w("!])", "write `||`"},
    {R"(\b(?:NOT|not)\s+\w)", "write `!`"},
    {R"(<>)", "write `!=`"},
    {R"(\s(?i:where)\s+\w)",
     "a condition stands between slashes: `event::: /args->n > 5/ { ... }`"},
    {R"(\s(?i:group\s+by)\b)", "an aggregation's keys are the groups: `@[args->k] = count();`"},
    {R"(\s(?i:order\s+by|limit\s+\d)|\}\s*\|\s*(?:sort|head|tail))",
     "aggregations print sorted by value; `END { trunc(@, 10); }` keeps the ten largest"},
    {R"([^\w>.](args->[\w.]+|arg\d)\s*=[^=~])", R"(compare with `\1 == ...`)"},
    {R"(\bif\s+\w)", "the condition needs parentheses: `if (...) { ... }`"},

    // Aggregations and variables.
    {R"((?i:count)\(\s*\*\s*\))", "write `count()`"},
    {R"((?i:count\(\s*distinct)\s+OPERAND)", R"(write `distinct(\1)`)"},
    {R"((@\w*(?:\[[^;=]*\])?)\s*\+\+)", R"(write `\1 = count()`)"},
    {R"((@\w*(?:\[[^;=]*\])?)\s*\+=\s*([^;}]*[^;}\s]))", R"(write `\1 = sum(\2)`)"},
    {R"(@(\w+)\[tid\]\s*=\s*[\w.>\[\]-]+\s*[;}])",
     R"(to keep a value for each thread, write `self->\1 = ...`)"},
    {R"(@\w*(\[[^;=]*\])?\s*=\s*[\w.>\[\]"-]+\s*[;}])",
     R"(only count(), sum(x) and their kin feed an aggregation; a plain value goes in a )"
     R"(variable, as in `name\1 = ...`)"},
    {R"([/-]\s*@(\w+)\[tid\])", R"(a value for each thread is kept in `self->\1`)"},
    {R"(\bprint\(\s*(@\w*))", R"(write `printa(\1)`)"},
    {R"(\bprintf?\s+[\w"]|\bprint\(\s*(?:"|args->\w+\s*[,)]))",
     R"(write `printf("%s %d\\n", text, number)`, or `trace(value)`)"},
    {R"(\$([a-z_]\w*)\s*=[^=])", R"(a variable for one firing is written `this->\1`)"},
    {R"((?:[^\w>.]args|[/(\[,]\s*)\.([a-zA-Z_]\w*))", R"(write `args->\1`)"},

    // Values.
    {R"(\bexit\(\s*\))", "write `exit(0)`"},
    {R"([(=,\[]\s*int\(\w)", "write `(int64_t)number`, or `strtoll(text)`"},
    {R"(\(u?int(?:8|16|32|64)\))", "the integer types end in `_t`, as `uint64_t` does"},
    {R"([<>=]\s*\d+(?:ns|us|ms|s)\b)",
     "a time is a number of nanoseconds, and a millisecond is 1000000 of them"},
    {R"('((?:\\.|[^'\\])*)')", R"(strings are written in double quotes: `"\1"`)"},
});

std::string spelt_out(std::string_view pattern) {
  std::string text(pattern);
  RE2::GlobalReplace(&text, "OPERAND", R"(([a-z_$](?:[\\w.]|->|\\[\\w*\\])*|\\w+\\([^()]*\\)))");
  RE2::GlobalReplace(&text, "REGEX", R"(/((?:\\\\.|[^/*\\\\])(?:\\\\.|[^/\\\\])*)/)");
  return text;
}

// In the order of `idioms`. Only a script with an error pays for them.
const std::deque<RE2>& compiled_idioms() {
  static const std::deque<RE2> patterns = [] {
    std::deque<RE2> all;
    for (const Idiom& idiom : idioms) {
      all.emplace_back(spelt_out(idiom.pattern), RE2::Latin1);
    }
    return all;
  }();
  return patterns;
}

// The line up to any comment, with blanks in its strings.
std::string code_of(std::string_view line) {
  std::string result(line);
  bool is_within = false;
  bool is_escaped = false;
  for (char& byte : result) {
    const bool is_quote = byte == '"' && !is_escaped;
    is_escaped = byte == '\\' && !is_escaped;
    is_within = is_within != is_quote;
    byte = is_within && !is_quote ? ' ' : byte;
  }
  return result.substr(0, std::min({result.find(" //"), result.find("\t//"), result.find("/*")}));
}

// A place in a line, from its first byte to its last.
struct Place {
  std::string line;
  std::size_t first;
  std::size_t last;
  std::string code = code_of(line);
};

// The hint with its groups filled in, if one of the pattern's matches overlaps the place.
std::optional<std::string> fill_in(std::string_view hint, const RE2& pattern, const Place& place) {
  const std::string& code = place.code;
  const auto offset = [&](const char* at) { return static_cast<std::size_t>(at - code.data()); };
  std::vector<re2::StringPiece> groups(pattern.NumberOfCapturingGroups() + 1);
  const int count = static_cast<int>(groups.size());
  for (std::size_t from = 0;
       pattern.Match(code, from, code.size(), RE2::UNANCHORED, groups.data(), count);) {
    from = offset(groups[0].end());
    if (offset(groups[0].begin()) <= place.last && from > place.first) {
      for (re2::StringPiece& group : groups) {
        group = {group.empty() ? "" : &place.line[offset(group.data())], group.size()};
      }
      std::string filled;
      pattern.Rewrite(&filled, piece_of(hint), groups.data(), count);
      return visible(filled);
    }
  }
  return std::nullopt;
}

}  // namespace

std::string foreign_syntax_hint(const Location& where) {
  constexpr std::size_t longest_line = 2000;
  const SourceFile::Position position = where.file->position(where.offset);
  if (position.line_text.size() > longest_line || position.line_text.starts_with('#')) {
    return "";
  }
  // The mark keeps `^` from matching, and the space takes in an error at the end of the script.
  const bool is_first_line = where.offset == position.offset_in_line;
  const Place place = {fmt::format("{}{} ", is_first_line ? ' ' : ';', position.line_text),
                       position.offset_in_line + 1,
                       position.offset_in_line + std::max<std::size_t>(where.length, 1)};
  for (std::size_t i = 0; i < idioms.size(); ++i) {
    if (std::optional<std::string> hint = fill_in(idioms[i].hint, compiled_idioms()[i], place)) {
      return std::move(*hint);
    }
  }
  return "";
}

std::string_view foreign_variable_hint(std::string_view name) {
  return hint_for(name, variables);
}

std::string_view foreign_function_hint(std::string_view name) {
  return hint_for(lower_case(name), functions);
}

}  // namespace dtq
