// Text is decoded on other threads in blocks of 256 KiB, so each trace here is of several.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <random>

#include "driver/session/session.h"
#include "runtime/base/input/text_block.h"
#include "tests/support/files.h"
#include "tests/support/property.h"

namespace dtq::test {
namespace {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  const char* among(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  std::mt19937 engine_;
};

// `step` counts the records, so that some things can first happen far into a trace.
using MakeRecord = std::string (*)(Dice& dice, std::size_t step);

std::string json_record(Dice& dice, std::size_t step) {
  const std::size_t time = (step * 10) + dice.below(25);
  const std::size_t tid = dice.below(2000);
  std::string line = fmt::format(R"({{"ts_us":{},"event":"{}","tid":{})", time,
                                 dice.among({"read", "write"}), tid);
  if (step > 4000 && dice.one_in(3)) {
    line += fmt::format(R"(,"comm":"{}")", dice.among({"cat", "dd"}));
  }
  if (dice.one_in(4)) {
    line += fmt::format(R"(,"k{}":[1,{{"a":"]"}}])", dice.below(step / 100 + 1));
  }
  line += fmt::format(R"(,"s":"{}")", dice.among({"x", "a\\tb", "caf\xe9", "caf\xc3\xa9", ""}));
  const char* number = step > 6000 && dice.one_in(50) ? "null" : "7";
  return line + fmt::format(R"(,"user":{{"id":{}}}}})", number) + '\n';
}

std::string csv_record(Dice& dice, std::size_t step) {
  if (step == 0) {
    return "time,event,tid,s,note,user.id\n";
  }
  const char* text = dice.one_in(8) ? dice.among({"\"a,b\"", "\"say \"\"x\"\"\"",
                                                  "\"two\n2024-03-02T10:00:00Z,read,1,a,b,2\n\""})
                                    : "plain";
  const std::size_t millisecond = step + dice.below(3);
  const std::size_t tid = dice.below(9);
  return fmt::format("2024-03-02T10:00:{:02}.{:03}Z,{},{},{},some words to fill the row,{}\n",
                     millisecond / 1000, millisecond % 1000, dice.among({"read", "write"}), tid,
                     text, step);
}

// Arguments may hold what looks like an event, and names may have escapes.
std::string chrome_record(Dice& dice, std::size_t step) {
  const char* phase = dice.among({"X", "X", "X", "X", "B", "E", "i", "s", "f", "M"});
  const char* name = dice.among({"add", "mul", "thread_name", "a\\tb", "caf\xe9"});
  const char* tid = dice.among({"1", "2", "\"stream 7\""});
  const char* inner = dice.one_in(9) ? R"({"ph":"X","name":"inner","ts":1,"dur":1})" : "1";
  const char* end = dice.among({"", "\n", "\n  "});
  return fmt::format(
      R"({}{{"ph":"{}","cat":"op","name":"{}","pid":1,"tid":{},"ts":{}.5,"dur":4,"id":{},)"
      R"("args":{{"name":"n{}","list":[{}]}}}},{})",
      step == 0 ? "[" : "", phase, name, tid, step * 10, step / 9, step, inner, end);
}

std::string strace_record(Dice& dice, std::size_t step) {
  const auto line = [&](std::size_t tid, std::string_view text) {
    return fmt::format("{}  1700000000.{:06} {}\n", tid, step * 10, text);
  };
  const std::size_t tid = 100 + dice.below(4);
  switch (dice.below(5)) {
    case 0:
      return line(tid, "read(3,  <unfinished ...>") + line(99, "getppid() = 1 <0.000001>") +
             line(tid, R"(<... read resumed>"abc", 4096) = 3 <0.000002>)");
    case 1:
      return line(tid, R"(write(1, "hi\n", 3hi)") + ")                = 3 <0.000001>\n";
    case 2:
      return line(tid, fmt::format("syscall_{:#x}(0x1) = -1 ENOSYS (Function not implemented) "
                                   "<0.000001>",
                                   1000 + (step / 500)));
    case 3:
      return line(tid, "--- SIGCHLD {si_signo=SIGCHLD, si_code=CLD_EXITED} ---");
    default:
      return line(tid, fmt::format("close({}) = 0 <0.000003>", step));
  }
}

// A field that turns into text, one that comes late, and numbers that begin to say their base.
std::string tracepoint(Dice& dice, std::size_t step, bool has_group) {
  const auto group = [&](const char* name) { return has_group ? name : ""; };
  switch (dice.below(4)) {
    case 0:
      return fmt::format("{}sys_enter: NR 1 ({:x}, 0, 0, 0, 0, 0)", group("raw_syscalls:"), step);
    case 1:
      return fmt::format("{}sys_enter_close: fd: {}{}", group("syscalls:"),
                         step > 5000 && dice.one_in(900) ? "0x" : "", step);
    case 2:
      return fmt::format("{}kind{}: n={}", group("app:"), dice.below(step / 1000 + 1), step);
    default:
      return fmt::format("{}sale: item={}{}", group("shop:"),
                         step > 6000 ? dice.among({"", "12", "tea"}) : dice.among({"", "12"}),
                         step > 3000 && dice.one_in(100) ? " late=1" : "");
  }
}

std::string ftrace_record(Dice& dice, std::size_t step) {
  const std::size_t tid = 100 + dice.below(4);
  const std::string leader =
      fmt::format("             cat-{}     [001] .....  50.{:06}: ", tid, step + dice.below(3));
  const std::string event = leader + tracepoint(dice, step, false) + '\n';
  return dice.one_in(9) ? event + leader + "<stack trace>\n => vfs_read\n => ksys_read\n" : event;
}

std::string perf_script_record(Dice& dice, std::size_t step) {
  const bool is_sample = dice.one_in(4);
  const std::string event = is_sample ? "    250000 cpu-clock: " : tracepoint(dice, step, true);
  std::string text =
      fmt::format("cat {} [001] 50.{:06}: {}\n", 100 + dice.below(4), step + 1, event);
  for (std::size_t frames = dice.below(3); frames > 0; --frames) {
    text += dice.among({"\tffffffff81000010 vfs_read+0x10 ([kernel.kallsyms])\n",
                        "\t            1f00 inner (inlined)\n",
                        "\t            1f00 outer+0x4 (/usr/bin/cat)\n"});
  }
  return text + '\n';
}

std::string damaged(std::string record, Dice& dice) {
  const std::size_t at = dice.below(record.size());
  switch (dice.below(5)) {
    case 0:
      return record.erase(at, dice.below(9));
    case 1:
      return record.insert(at, dice.among({"\"", "\\", "\n", "\r", "}", ",", " ", "\x01"}));
    case 2:
      return record.insert(record.size() - 1, "\r");
    case 3:
      return record.insert(at, dice.one_in(9) ? 300'000 : 30, 'x');
    default:
      return record.substr(at);
  }
}

// The damage begins after the part of a log from which the types of its fields are taken.
std::string make_trace(MakeRecord make_record, std::size_t sound_size, Dice& dice) {
  std::string trace;
  for (std::size_t step = 0; trace.size() < sound_size + (4 * TextBlock::capacity); ++step) {
    const std::string record = make_record(dice, step);
    trace += trace.size() > sound_size && dice.one_in(200) ? damaged(record, dice) : record;
  }
  trace.resize(trace.size() - dice.below(20));
  return trace;
}

struct Answer {
  std::string output;
  std::string messages;

  bool operator==(const Answer&) const = default;
};

Answer run_on(const std::string& path, const std::string& script, std::size_t jobs) {
  const TemporaryFolder folder;
  const StopRequest stop;
  Answer answer;
  const EventOrigin origin = {.traces = {path}, .read_options = {.jobs = jobs}};
  Session session(origin, stop, [&](Severity /*severity*/, std::string_view text) {
    answer.messages.append(text) += '\n';
  });
  session.compile(
      {.scripts = {{"test.d", script}}, .options = {"quiet", fmt::format("jobs={}", jobs)}});
  OutputFile output(folder.path() / "output");
  session.run({output});
  answer.output = read_file(folder.path() / "output");
  return answer;
}

void check_jobs(MakeRecord make_record, std::size_t sound_size, const std::string& script) {
  check_property(2, [&] {
    Dice dice(
        *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<unsigned>())));
    const std::string trace = make_trace(make_record, sound_size, dice);
    const TemporaryFolder folder;
    const std::string path = folder.write("trace", trace);
    const Answer alone = run_on(path, script, 1);
    RC_ASSERT(alone.output.size() > trace.size() / 20);
    RC_ASSERT(alone.messages.find("skipped") != std::string::npos);
    RC_ASSERT(run_on(path, script, 2) == alone);
    folder.write("trace", zstd(trace));
    RC_ASSERT(run_on(path, script, 3 + dice.below(4)) == alone);
  });
}

constexpr std::size_t surveyed_size = (1 << 20) + 1000;
constexpr const char* print_log = R"(
  event::: { printf("%d %s %d %s %s\n", timestamp, probename, tid, execname, args->s); }
  event:::read { @ = sum(args->user.id); })";
constexpr const char* print_kernel_trace = R"(
  event::: { printf("%d %s %d %s\n", timestamp, probename, tid, execname); @[stack()] = count(); }
  event:::sys_enter { printf("%d\n", args->args[0]); }
  event:::sys_enter_close { printf("%d\n", args->fd); }
  event:::sale { printf("%s\n", args->item); }
  event:::sale { @late = sum(args->late); })";

TEST_CASE("threads: JSON Lines give the same output and messages for any number of jobs") {
  check_jobs(json_record, surveyed_size, print_log);
}

TEST_CASE("threads: so do JSON Lines that need not be sorted") {
  check_jobs(json_record, surveyed_size,
             "event::: { @[probename, tid, execname, args->s] = sum(args->user.id); }");
}

TEST_CASE("threads: CSV gives the same output and messages for any number of jobs") {
  check_jobs(csv_record, surveyed_size, print_log);
}

TEST_CASE("threads: Chrome JSON gives the same output and messages for any number of jobs") {
  check_jobs(
      chrome_record, 10'000,
      R"(span:::, flow::: { printf("%d %d %s %s\n", timestamp, tid, probefunc, probename); })");
}

TEST_CASE("threads: strace logs give the same output and messages for any number of jobs") {
  check_jobs(strace_record, 10'000, R"(
    syscall::: { printf("%d %d %s %s %d\n", timestamp, tid, probefunc, probename, arg0); }
    proc:::signal-handle { @ = count(); })");
}

TEST_CASE("threads: ftrace text gives the same output and messages for any number of jobs") {
  check_jobs(ftrace_record, 10'000, print_kernel_trace);
}

TEST_CASE("threads: perf script text gives the same output and messages for any number of jobs") {
  check_jobs(perf_script_record, 10'000,
             std::string(print_kernel_trace) + "event::: { @user[ustack()] = count(); }");
}

}  // namespace
}  // namespace dtq::test
