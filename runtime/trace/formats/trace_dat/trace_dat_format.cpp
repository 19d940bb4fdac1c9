#include "runtime/trace/formats/trace_dat/trace_dat_format.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <traceevent/event-parse.h>

#include <array>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/input/spill_file.h"
#include "runtime/base/shared_library.h"
#include "runtime/trace/formats/kernel/decoder_process.h"
#include "runtime/trace/formats/kernel/scanning.h"
#include "runtime/trace/formats/trace_dat/record_decoder.h"
#include "runtime/trace/formats/trace_dat/tracecmd_shim.h"

namespace dtq::trace_dat {
namespace {

using namespace kernel;

// The version follows as a C string, and then a byte that is 1 for big-endian.
constexpr std::string_view magic = "\x17\x08\x44tracing";

constexpr auto advice = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"syscall", "record with `trace-cmd record -e raw_syscalls`"},
    {"sched", "record with `trace-cmd record -e sched`"},
    {"proc", "record with `trace-cmd record -e task -e 'sched_process_*' -e signal`"},
    {"io", "record with `trace-cmd record -e block`"},
    {"intr", "record with `trace-cmd record -e irq`"},
    {"lockstat", "record with `trace-cmd record -e 'contention_*'`"},
    {"profile", "ftrace takes no samples; `perf record -e cpu-clock` does"},
    {"event", "only events that occur in it have probes"},
    {"stack", "record with `trace-cmd record -T`"},
    {"ustack", "record with `trace-cmd record -O userstacktrace`"},
    {"vtimestamp", "record with `trace-cmd record -e sched_switch`"},
    {"memory", "record with `-e syscalls` on a kernel whose tracepoints copy strings"},
});

// The library exports these, but declares them in no public header. Empty if it cannot tell.
std::string_view ask(const SharedLibrary& library, const char* function, tracecmd_input* handle) {
  using Getter = const char* (*)(tracecmd_input*);
  const auto getter = reinterpret_cast<Getter>(dlsym(library.handle(), function));
  const char* text = getter != nullptr ? getter(handle) : nullptr;
  return text != nullptr ? text : "";
}

void send_facts(const SharedLibrary& library, tracecmd_input* handle, Sender& sender) {
  std::string_view system = ask(library, "tracecmd_get_uname", handle);
  sender.set_facts(take_last_word(system), std::nullopt, true);
  const std::string_view clock = ask(library, "tracecmd_get_trace_clock", handle);
  if (clock == "counter" || clock == "uptime" || clock == "x86-tsc" || clock == "ppc-tb") {
    sender.notice(Notice::of(
        Bearing::gap_in_call_times, "odd-clock",
        "its clock is `{}`, so `timestamp` and tick-N may not be in nanoseconds", clock));
  }
}

struct Iteration {
  RecordDecoder decoder;
  Sender* sender;
  const tracecmd_input* first_buffer = nullptr;
  bool has_second_buffer = false;
};

int take_record(tracecmd_input* buffer, tep_record* record, int /*cpu*/, void* context) {
  Iteration& iteration = *static_cast<Iteration*>(context);
  if (iteration.first_buffer == nullptr) {
    iteration.first_buffer = buffer;
  }
  if (buffer != iteration.first_buffer && !std::exchange(iteration.has_second_buffer, true)) {
    iteration.sender->notice(Notice::remark(
        "several-instances",
        "it holds several instances; an event that was enabled in two of them fires twice"));
  }
  iteration.decoder.take(*record);
  return 0;
}

void decode(int fd, Sender& sender) {
  const SharedLibrary library("libtracecmd.so.1", "libtracecmd1");
  Tracecmd tracecmd = {};
  if (const char* missing = dtq_find_tracecmd(library.handle(), &tracecmd)) {
    library.find(missing);
  }
  std::vector<tracecmd_input*> buffers = {tracecmd.open_fd(fd, tracecmd.flags_without_plugins)};
  if (buffers[0] == nullptr) {
    throw Error("libtracecmd cannot open it: it is cut short, damaged, or compressed with zlib");
  }
  send_facts(library, buffers[0], sender);
  for (int index = 0; index < tracecmd.buffer_instances(buffers[0]); ++index) {
    if (tracecmd_input* instance = tracecmd.buffer_instance_handle(buffers[0], index)) {
      buffers.push_back(instance);
    } else {
      sender.report_loss(Loss::records_damaged, "an instance that cannot be opened", 0);
    }
  }
  Iteration iteration = {{tracecmd.get_tep(buffers[0]), sender}, &sender};
  if (tracecmd.iterate_events_multi(buffers.data(), static_cast<int>(buffers.size()), take_record,
                                    &iteration) < 0) {
    throw Error("libtracecmd cannot read its buffers");
  }
}

void check_header(Input& input) {
  constexpr std::size_t header_size = magic.size() + 3;
  if (!input.fill(header_size)) {
    throw Error(fmt::format("cannot read {}: it is cut short", input.name()));
  }
  const std::string_view header = input.window().substr(magic.size());
  if ((header[0] != '6' && header[0] != '7') || header[1] != '\0') {
    throw Error(fmt::format("{} is a trace.dat of another version than 6 and 7", input.name()));
  }
  if (header[2] != 0) {
    throw Error(fmt::format(
        "{} is from a big-endian machine, which dtq does not read; it does read the text that "
        "`trace-cmd report` makes of it",
        input.name()));
  }
}

// The library maps the file, so what is compressed or comes down a pipe is first copied.
FileDescriptor file_of(Input& input) {
  FileDescriptor file(input.is_stream() ? -1 : ::open(input.name().c_str(), O_RDONLY | O_CLOEXEC));
  std::string head(magic.size(), '\0');
  if (file && pread(file.get(), head.data(), head.size(), 0) > 0 && head == magic) {
    return file;
  }
  SpillFile copy("unpack " + input.name());
  while (input.fill(1)) {
    copy.append(input.window());
    input.consume(input.window().size());
  }
  if (input.damage()) {
    throw Error(fmt::format("cannot read {}: {}", input.name(), *input.damage()));
  }
  return std::move(copy).release();
}

std::unique_ptr<Source> open(Input input, const SourceContext& context) {
  check_header(input);
  const FileDescriptor file = file_of(input);
  const auto decode_file = [&](Sender& sender) { decode(file.get(), sender); };
  return open_source(input.name(), {"trace.dat file", advice},
                     start_decoder("libtracecmd", decode_file, context.stop), context);
}

bool recognises(std::string_view head, bool) {
  return head.starts_with(magic);
}

}  // namespace
}  // namespace dtq::trace_dat

namespace dtq {

Format trace_dat_format() {
  return {"trace.dat", trace_dat::recognises, trace_dat::open};
}

}  // namespace dtq
