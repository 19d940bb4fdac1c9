#include "runtime/trace/formats/trace_dat/trace_dat_format.h"

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <traceevent/event-parse.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/symbol.h"
#include "runtime/base/file_descriptor.h"
#include "runtime/base/input/input.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/input/spill_file.h"
#include "runtime/base/shared_library.h"
#include "runtime/trace/formats/kernel/decoder_channel.h"
#include "runtime/trace/formats/kernel/decoder_process.h"
#include "runtime/trace/formats/kernel/event_writer.h"
#include "runtime/trace/formats/kernel/learned_format.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/trace_report.h"
#include "runtime/trace/model/tracepoint_format.h"

// This leaves out tracefs.h, which does not compile as C++ and of which nothing is needed.
#define _TRACE_FS_H  // NOLINT(bugprone-reserved-identifier)
#include <trace-cmd.h>

#include "runtime/base/error.h"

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
    {"tcp",
     "record with `trace-cmd record -e inet_sock_set_state -e 'sock_*_length' -e tcp_receive_reset "
     "-e tcp_rcv_space_adjust`"},
    {"lockstat", "record with `trace-cmd record -e 'contention_*'`"},
    {"profile", "ftrace takes no samples; `perf record -e cpu-clock` does"},
    {"event", "only events that occur in it have probes"},
    {"stack", "record with `trace-cmd record -T`"},
    {"ustack", "record with `trace-cmd record -O userstacktrace`"},
    {"vtimestamp", "record with `trace-cmd record -e sched_switch`"},
    {"memory", "record with `-e syscalls` on a kernel whose tracepoints copy strings"},
});

// The type, the flags, the preemption count and the tid.
constexpr int common_size = 8;
// The offsets within a record have 16 bits.
constexpr int max_size = 0xffff;

// TracepointFormat reads only the layout, so the C type need only tell text from numbers.
std::string declaration_of(const tep_format_field& field) {
  const std::string_view type = field.type;
  const bool is_text = contains(type, "char") && !contains(type, "unsigned") &&
                       (field.flags & TEP_FIELD_IS_STRING) != 0;
  const char* element = is_text ? "char" : "int";
  if ((field.flags & TEP_FIELD_IS_DYNAMIC) != 0) {
    const bool is_relative = (field.flags & TEP_FIELD_IS_RELATIVE) != 0;
    return fmt::format("{} {}[] {}", is_relative ? "__rel_loc" : "__data_loc", element, field.name);
  }
  if ((field.flags & TEP_FIELD_IS_ARRAY) != 0) {
    return fmt::format("{} {}[{}]", element, field.name, field.arraylen);
  }
  return fmt::format("int {}", field.name);
}

// libtracecmd does not keep the text that it parsed.
std::string format_text_of(const tep_event& event) {
  std::string text = fmt::format("name: {}\nID: {}\nformat:\n", event.name, event.id);
  for (const tep_format_field* field : {event.format.common_fields, event.format.fields}) {
    for (; field != nullptr; field = field->next) {
      text += fmt::format("\tfield:{};\toffset:{};\tsize:{};\tsigned:{};\n", declaration_of(*field),
                          field->offset, field->size,
                          (field->flags & TEP_FIELD_IS_SIGNED) != 0 ? 1 : 0);
    }
    text += '\n';
  }
  return text + "print fmt: \"\"\n";
}

bool prints_symbols(const tep_event& event) {
  const std::string_view format = event.print_fmt.format != nullptr ? event.print_fmt.format : "";
  constexpr std::array conversions = {"%ps", "%pS", "%pf", "%pF"};
  return std::string_view(event.system) == "ftrace" ||
         std::ranges::any_of(conversions, [&](const char* one) { return contains(format, one); });
}

std::string printed_text(tep_handle* parser, tep_record& record) {
  trace_seq sequence = {};
  trace_seq_init(&sequence);
  tep_print_event(parser, &sequence, &record, "%s", TEP_PRINT_INFO);
  std::string text(sequence.buffer, sequence.len);
  trace_seq_destroy(&sequence);
  return text;
}

std::string_view payload_of(const tep_record& record) {
  return {static_cast<const char*>(record.data), static_cast<std::size_t>(record.size)};
}

// Turns the records of ftrace's ring buffers into events, by the formats that libtraceevent holds.
class RecordDecoder {
 public:
  // The size of the ring buffer's `commit` is that of the kernel's long, not of the recorder's.
  RecordDecoder(tep_handle* parser, Sender& sender)
      : parser_(parser),
        sender_(&sender),
        long_size_(tep_get_header_page_size(parser) == 4 ? 4 : 8) {}

  // For the library to call, with a decoder as its context.
  static int take_record(tracecmd_input* buffer, tep_record* record, int /*cpu*/, void* context) {
    RecordDecoder& decoder = *static_cast<RecordDecoder*>(context);
    if (decoder.buffers_.insert(buffer).second && decoder.buffers_.size() == 2) {
      decoder.sender_->writer().notice(Notice::remark(
          "several-instances",
          "it holds several instances; an event that was enabled in two of them fires twice"));
    }
    decoder.take(*record);
    decoder.sender_->end_record();
    return 0;
  }

 private:
  enum class Style : std::uint8_t { plain, message, kernel_stack, user_stack };

  struct Type {
    tep_event* event;
    // As the writer knows it. Nothing if the event or its format is missing or damaged.
    std::optional<std::uint32_t> number = {};
    Style style = Style::plain;
    // Those that may hold an address of the kernel's code.
    std::vector<const tep_format_field*> code_fields = {};
  };

  void take(tep_record& record) {
    if (record.missed_events > 0) {
      sender_->report_loss(Loss::events_lost, "the ring buffer was full", record.missed_events);
    } else if (record.missed_events < 0) {
      sender_->report_loss(Loss::events_lost, "the ring buffer overflowed", 0);
    }
    const bool is_sound = record.size >= common_size && record.size <= max_size;
    const Type* type = is_sound ? &type_of(tep_data_type(parser_, &record)) : nullptr;
    if (type == nullptr || !type->number) {
      const bool is_known = type != nullptr && type->event != nullptr;
      sender_->report_loss(
          Loss::records_damaged,
          is_known ? "an event whose format is missing or damaged" : "a record of no known event",
          1);
      return;
    }
    Occurrence event = {{.time = record.ts, .cpu = record.cpu}};
    event.tid = std::max(tep_data_pid(parser_, &record), unknown_id);
    if (event.tid > 0 && tep_is_pid_registered(parser_, event.tid)) {
      event.task_name = tep_data_comm_from_pid(parser_, event.tid);
    }
    name_addresses(payload_of(record), *type);
    if (type->style == Style::plain) {
      sender_->writer().add_tracepoint(*type->number, event, payload_of(record));
    } else if (type->style == Style::message) {
      send_message(record, *type, event);
    } else {
      send_stack(record, *type, event);
    }
  }

  const Type& type_of(int id) {
    const auto [entry, is_new] = types_.try_emplace(id);
    Type& type = entry->second;
    if (!is_new) {
      return type;
    }
    type.event = tep_find_event(parser_, id);
    if (type.event == nullptr) {
      return type;
    }
    const std::string_view group = type.event->system;
    const std::string_view name = type.event->name;
    if (group == "ftrace" && (name == "print" || name == "bprint" || name == "bputs")) {
      type.style = Style::message;
    } else if (group == "ftrace" && (name == "kernel_stack" || name == "user_stack")) {
      type.style = name == "kernel_stack" ? Style::kernel_stack : Style::user_stack;
    }
    std::optional<TracepointFormat> format =
        type.style == Style::plain ? TracepointFormat::parse(group, format_text_of(*type.event),
                                                             static_cast<int>(long_size_))
                                   : TracepointFormat{std::string(group), std::string(name)};
    if (format) {
      type.number = sender_->writer().add_type(tracepoint_type(std::move(*format)));
    }
    for (const tep_format_field* field = type.event->format.fields;
         field != nullptr && prints_symbols(*type.event); field = field->next) {
      if (std::cmp_equal(field->size, long_size_) && (field->flags & TEP_FIELD_IS_LONG) != 0) {
        type.code_fields.push_back(field);
      }
    }
    return type;
  }

  // The library prints where the message came from, a colon, and the message.
  void send_message(tep_record& record, const Type& type, const Occurrence& event) {
    const std::string printed = printed_text(parser_, record);
    std::string_view text = printed;
    if (contains(text, ": ")) {
      take_until(text, ": ");
    }
    take_suffix(text, "\n");
    const std::array<Value, 2> values = {{
        {"ip", Value::Type::unsigned_integer, read_long(payload_of(record), common_size)},
        {"buf", Value::Type::text, {}, text},
    }};
    sender_->writer().add_tracepoint(*type.number, event, values);
  }

  // The entry is as long as the stack, whatever its format says. A short one ends with 0 or -1.
  void send_stack(tep_record& record, const Type& type, Occurrence event) {
    const std::string_view payload = payload_of(record);
    const std::uint64_t end_mark = ~std::uint64_t{0} >> (64 - (8 * long_size_));
    const tep_format_field* callers = tep_find_field(type.event, "caller");
    const bool is_kernel = type.style == Style::kernel_stack;
    unsigned long long count = 0;
    if (tep_read_number_field(tep_find_field(type.event, "size"), record.data, &count) != 0 ||
        count == 0) {
      count = payload.size();
    }
    std::string stack;
    for (std::size_t i = 0; callers != nullptr && i < count; ++i) {
      const std::uint64_t address = read_long(payload, callers->offset + (i * long_size_));
      if (address == 0 || address == end_mark) {
        break;
      }
      stack += (is_kernel ? symbol_at(address) : Symbol{.offset = address}).text() + '\n';
    }
    (is_kernel ? event.stack : event.user_stack) = stack;
    event.flags |= loose_stack;
    sender_->writer().add_tracepoint(*type.number, event, std::span<const Value>());
  }

  void name_addresses(std::string_view payload, const Type& type) {
    for (const tep_format_field* field : type.code_fields) {
      const std::uint64_t address = read_long(payload, static_cast<std::size_t>(field->offset));
      if (!named_addresses_.contains(address) && tep_find_function(parser_, address) != nullptr) {
        named_addresses_.insert(address);
        sender_->contents().kernel_symbols[address] = symbol_at(address);
      }
    }
  }

  Symbol symbol_at(std::uint64_t address) const {
    const char* name = tep_find_function(parser_, address);
    const std::uint64_t start = tep_find_function_address(parser_, address);
    // A recorder without the right to see addresses saves them all as 0.
    if (name == nullptr || start == 0) {
      return {.offset = address};
    }
    return {"vmlinux", name, address - start};
  }

  // 0 if it lies outside the payload.
  std::uint64_t read_long(std::string_view payload, std::size_t offset) const {
    std::uint64_t value = 0;
    if (offset <= payload.size() && long_size_ <= payload.size() - offset) {
      std::memcpy(&value, payload.data() + offset, long_size_);
    }
    return value;
  }

  tep_handle* parser_;
  Sender* sender_;
  std::size_t long_size_;
  // Those that have had a record.
  boost::unordered_flat_set<const tracecmd_input*> buffers_;
  boost::unordered_flat_map<int, Type> types_;
  boost::unordered_flat_set<std::uint64_t> named_addresses_;
};

// The library exports these, but declares them in no public header. Empty if it cannot tell.
std::string_view ask(const SharedLibrary& library, const char* function, tracecmd_input* handle) {
  using Getter = const char* (*)(tracecmd_input*);
  const auto getter = reinterpret_cast<Getter>(dlsym(library.handle(), function));
  const char* text = getter != nullptr ? getter(handle) : nullptr;
  return text != nullptr ? text : "";
}

void send_facts(const SharedLibrary& library, tracecmd_input* handle, Sender& sender) {
  std::string_view system = ask(library, "tracecmd_get_uname", handle);
  sender.contents().info.architecture = take_last_word(system);
  const std::string_view clock = ask(library, "tracecmd_get_trace_clock", handle);
  if (clock == "counter" || clock == "uptime" || clock == "x86-tsc" || clock == "ppc-tb") {
    sender.writer().notice(Notice::of(
        Bearing::gap_in_call_times, "odd-clock",
        "its clock is `{}`, so `timestamp` and tick-N may not be in nanoseconds", clock));
  }
}

void decode(int fd, Sender& sender) {
  const SharedLibrary library("libtracecmd.so.1", "libtracecmd1");
  const DTQ_FUNCTION_FROM(library, tracecmd_open_fd);
  const DTQ_FUNCTION_FROM(library, tracecmd_get_tep);
  const DTQ_FUNCTION_FROM(library, tracecmd_buffer_instances);
  const DTQ_FUNCTION_FROM(library, tracecmd_buffer_instance_handle);
  const DTQ_FUNCTION_FROM(library, tracecmd_iterate_events_multi);
  std::vector<tracecmd_input*> buffers = {tracecmd_open_fd(fd, TRACECMD_FL_LOAD_NO_PLUGINS)};
  if (buffers[0] == nullptr) {
    throw Error("libtracecmd cannot open it: it is cut short, damaged, or compressed with zlib");
  }
  send_facts(library, buffers[0], sender);
  for (int index = 0; index < tracecmd_buffer_instances(buffers[0]); ++index) {
    if (tracecmd_input* instance = tracecmd_buffer_instance_handle(buffers[0], index)) {
      buffers.push_back(instance);
    } else {
      sender.report_loss(Loss::records_damaged, "an instance that cannot be opened", 0);
    }
  }
  RecordDecoder decoder(tracecmd_get_tep(buffers[0]), sender);
  if (tracecmd_iterate_events_multi(buffers.data(), static_cast<int>(buffers.size()),
                                    RecordDecoder::take_record, &decoder) < 0) {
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

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  check_header(input);
  const FileDescriptor file = file_of(input);
  const auto decode_file = [&](Sender& sender) { decode(file.get(), sender); };
  Contents contents = learned_contents(input.name(), "trace.dat file", advice);
  contents.has_loose_stacks = true;
  return start_decoder("libtracecmd", std::move(contents), decode_file, context);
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
