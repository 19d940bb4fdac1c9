#include <doctest/doctest.h>
#include <fmt/core.h>

#include <array>
#include <bit>
#include <filesystem>
#include <variant>

#include "firings.h"
#include "runtime/base/error.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

constexpr std::int64_t clock_offset = 1'700'000'000'000'000'000;

// A trace of one packet for each CPU, laid out as LTTng does. Every integer has 64 bits.
class CtfTrace {
 public:
  using Values = std::vector<std::variant<std::int64_t, std::string>>;

  CtfTrace(std::string_view tracer, std::string_view context)
      : metadata_(fmt::format(
            R"(/* CTF 1.8 */
typealias integer {{ size = 64; align = 8; signed = true; }} := int;
typealias integer {{ size = 64; align = 8; signed = false; }} := unsigned;
typealias floating_point {{ exp_dig = 11; mant_dig = 53; align = 8; }} := double;
trace {{ major = 1; minor = 8; byte_order = le; }};
env {{ tracer_name = "{}"; }};
clock {{ name = "monotonic"; freq = 1000000000; offset = {}; absolute = true; }};
typealias integer {{ size = 64; align = 8; signed = false; map = clock.monotonic.value; }} := time;
stream {{
  packet.context := struct {{ unsigned cpu_id; }};
  event.header := struct {{ unsigned id; time timestamp; }};
  event.context := struct {{ {} }};
}};
)",
            tracer, clock_offset, context)) {}

  // `values` begins with those of the context.
  void add(int cpu, std::int64_t time, std::string_view name, std::string_view fields,
           const Values& values) {
    metadata_ += fmt::format("event {{ name = \"{}\"; id = {}; fields := struct {{ {} }}; }};\n",
                             name, count_, fields);
    std::string& stream = streams_[cpu];
    if (stream.empty()) {
      append(stream, {cpu});
    }
    append(stream, {count_++, time});
    append(stream, values);
  }

  void write(const std::filesystem::path& folder) const {
    std::filesystem::create_directories(folder);
    write_file(folder / "metadata", metadata_);
    for (const auto& [cpu, stream] : streams_) {
      write_file(folder / fmt::format("channel_{}", cpu), stream);
    }
  }

 private:
  static void append(std::string& stream, const Values& values) {
    for (const auto& value : values) {
      if (const auto* number = std::get_if<std::int64_t>(&value)) {
        stream.append(reinterpret_cast<const char*>(number), sizeof *number);
      } else {
        stream += std::get<std::string>(value) + '\0';
      }
    }
  }

  std::string metadata_;
  std::map<int, std::string> streams_;
  std::int64_t count_ = 0;
};

CtfTrace kernel_trace() {
  CtfTrace trace("lttng-modules", "");
  trace.add(1, 5, "lttng_statedump_process_state", "int _tid; int _pid; int _ppid; string _name;",
            {11, 10, 1, "worker"});
  trace.add(0, 10, "syscall_entry_openat", "int _dfd; string _filename; int _flags;",
            {-100, "/etc/hosts", 2});
  trace.add(0, 20, "syscall_exit_openat", "int _ret;", {-2});
  trace.add(0, 30, "syscall_entry_read", "int _fd; int _count;", {3, 512});
  trace.add(
      0, 35, "sched_process_fork",
      "string _parent_comm; int _parent_tid; int _parent_pid; int _child_tid; int _child_pid;",
      {"worker", 11, 10, 12, 12});
  trace.add(0, 40, "sched_switch",
            "string _prev_comm; int _prev_tid; int _prev_prio; int _prev_state; string _next_comm; "
            "int _next_tid; int _next_prio;",
            {"worker", 11, 20, 1, "worker", 12, 15});
  trace.add(0, 50, "irq_softirq_entry", "int _vec;", {1});
  trace.add(0, 55, "irq_softirq_exit", "int _vec;", {1});
  return trace;
}

CtfTrace user_trace() {
  CtfTrace trace("lttng-ust", "int _vpid; int _vtid; string _procname;");
  trace.add(1, 25, "shop:sale",
            "double _price; struct { int x; } _at; unsigned __n_length; int _n[__n_length];",
            {20, 21, "till", 0x4004'0000'0000'0000, -3, 2, 8, 9});
  return trace;
}

TEST_CASE("ctf: LTTng's kernel events fire the common providers in the task that was running") {
  const TemporaryFolder folder;
  kernel_trace().write(folder.path());
  const ReadTrace calls = read_path(folder.path(), "syscall", {"arg0", "arg2", "errno", "ppid"});
  CHECK(firings_of(calls) ==
        "openat:entry worker 10/11 arg0=-100 arg2=2 errno=0 ppid=1\n"
        "openat:return worker 10/11 arg0=-1 arg2=0 errno=2 ppid=1\n"
        "read:entry worker 10/11 arg0=3 arg2=512 errno=0 ppid=1\n");
  const Firing open = read_path(folder.path(), "syscall", {"arg1"}).firings.at(0);
  CHECK(open.memory.at(open.integers.at("arg1")) == std::string("/etc/hosts\0", 11));

  CHECK(
      firings_of(read_path(folder.path(), "proc:create,sched:off-cpu,intr:entry,event:sched_switch",
                           {"args[0]->pr_pri", "args->next_prio"})) ==
      "create worker 10/11\n"
      "sched:sched_switch worker 10/11 next_prio=15\n"
      "off-cpu worker 10/11 args[0]->pr_pri=115\n"
      "soft:TIMER:entry worker 12/12\n");
}

TEST_CASE("ctf: the traces of a session are merged, and each event fires once") {
  const TemporaryFolder folder;
  kernel_trace().write(folder.path() / "kernel");
  user_trace().write(folder.path() / "ust/uid/0/64-bit");
  const ReadTrace trace = read_path(folder.path(), "event", {"args->at.x", "args->n[1]", "cpu"});
  REQUIRE(trace.firings.size() == 9);
  CHECK(firings_of(trace).find("\nshop:sale till 20/21 at.x=-3 n[1]=9 cpu=1\n") !=
        std::string::npos);
  CHECK(trace.firings[3].time == 25);
  CHECK(trace.info.wall_clock_offset == clock_offset);
  CHECK(losses_of(trace).empty());
}

TEST_CASE("ctf: the events that perf has converted are in their own threads") {
  const TemporaryFolder folder;
  CtfTrace trace("perf", "");
  trace.add(0, 1, "raw_syscalls:sys_enter", "int perf_tid; int perf_pid;", {11, 10});
  trace.add(0, 2, "raw_syscalls:sys_exit", "int perf_tid; int perf_pid;", {12, 10});
  trace.write(folder.path());
  CHECK(firings_of(read_path(folder.path(), "event")) ==
        "raw_syscalls:sys_enter :11 10/11\nraw_syscalls:sys_exit :12 10/12\n");
}

TEST_CASE("ctf: floating-point fields are doubles, and have no argN") {
  const TemporaryFolder folder;
  CtfTrace trace("lttng-ust", "");
  // The last word holds two floats.
  const std::string_view single = "floating_point { exp_dig = 8; mant_dig = 24; align = 8; }";
  trace.add(0, 1, "shop:sale", fmt::format("double _price; {0} _low; {0} _high;", single),
            {word_of(0.1), std::bit_cast<std::int64_t>(std::array{-0.1F, 2.5F})});
  trace.write(folder.path());
  constexpr FieldType real = FieldType::real;
  const Firing sale =
      read_trace(folder.path(), {{"event", "", "", ""}},
                 {{"args->price", real}, {"args->low", real}, {"args->high", real}, {"arg0"}})
          .firings.at(0);
  CHECK(sale.reals.at("args->price") == 0.1);
  CHECK(sale.reals.at("args->low") == double{-0.1F});
  CHECK(sale.reals.at("args->high") == 2.5);
  CHECK(sale.integers.empty());
}

TEST_CASE("ctf: a file that is cut short is refused or its loss reported") {
  const TemporaryFolder folder;
  user_trace().write(folder.path());
  for (const char* name : {"metadata", "channel_1"}) {
    const std::string content = read_file(folder.path() / name);
    for (std::size_t size = 12; size < content.size() - 2; size += content.size() / 8) {
      CAPTURE(size);
      write_file(folder.path() / name, content.substr(0, size));
      try {
        const ReadTrace trace = read_path(folder.path(), "event");
        CHECK_FALSE(losses_of(trace).empty());
      } catch (const Error& error) {
        CHECK(std::string_view(error.what()).starts_with("cannot read"));
      }
    }
    write_file(folder.path() / name, content);
  }
}

TEST_CASE("ctf: one of its files is refused, with a pointer to the folder") {
  CHECK_THROWS_WITH_AS(read_content("/* CTF 1.8 */\n", "event"), doctest::Contains("folder"),
                       Error);
}

}  // namespace
}  // namespace dtq::test
