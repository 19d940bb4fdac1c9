#include "runtime/trace/formats/trace_dat/record_decoder.h"

#include <fmt/core.h>

#include <array>
#include <cstring>

#include "runtime/trace/formats/kernel/scanning.h"

namespace dtq::trace_dat {
namespace {

using namespace kernel;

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

class PrintedText {
 public:
  PrintedText(tep_handle* parser, tep_record& record) {
    trace_seq_init(&sequence_);
    tep_print_event(parser, &sequence_, &record, "%s", TEP_PRINT_INFO);
  }
  PrintedText(const PrintedText&) = delete;
  PrintedText& operator=(const PrintedText&) = delete;
  ~PrintedText() { trace_seq_destroy(&sequence_); }

  std::string_view view() const { return {sequence_.buffer, sequence_.len}; }

 private:
  trace_seq sequence_ = {};
};

}  // namespace

// The size of the ring buffer's `commit` is that of the kernel's long, not of the recorder's.
RecordDecoder::RecordDecoder(tep_handle* parser, Sender& sender)
    : parser_(parser),
      sender_(&sender),
      long_size_(tep_get_header_page_size(parser) == 4 ? 4 : 8) {}

const RecordDecoder::Type& RecordDecoder::type_of(int id) {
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
  if (type.style == Style::plain) {
    sender_->declare(id, group, format_text_of(*type.event), static_cast<int>(long_size_));
  } else {
    sender_->name_kind(id, group, name, Role::tracepoint);
  }
  for (const tep_format_field* field = type.event->format.fields;
       field != nullptr && prints_symbols(*type.event); field = field->next) {
    if (std::cmp_equal(field->size, long_size_) && (field->flags & TEP_FIELD_IS_LONG) != 0) {
      type.code_fields.push_back(field);
    }
  }
  return type;
}

// 0 if it lies outside the payload.
std::uint64_t RecordDecoder::read_long(std::string_view payload, std::size_t offset) const {
  std::uint64_t value = 0;
  if (offset <= payload.size() && long_size_ <= payload.size() - offset) {
    std::memcpy(&value, payload.data() + offset, long_size_);
  }
  return value;
}

Symbol RecordDecoder::symbol_at(std::uint64_t address) const {
  const char* name = tep_find_function(parser_, address);
  const std::uint64_t start = tep_find_function_address(parser_, address);
  // A recorder without the right to see addresses saves them all as 0.
  if (name == nullptr || start == 0) {
    return {.offset = address};
  }
  return {"vmlinux", name, address - start};
}

void RecordDecoder::name_addresses(std::string_view payload, const Type& type) {
  for (const tep_format_field* field : type.code_fields) {
    const std::uint64_t address = read_long(payload, static_cast<std::size_t>(field->offset));
    if (!named_addresses_.contains(address) && tep_find_function(parser_, address) != nullptr) {
      named_addresses_.insert(address);
      sender_->name_address(address, symbol_at(address));
    }
  }
}

// The library prints where the message came from, a colon, and the message.
void RecordDecoder::send_message(tep_record& record, const Type& type, const Event& event) {
  const PrintedText printed(parser_, record);
  std::string_view text = printed.view();
  if (contains(text, ": ")) {
    take_until(text, ": ");
  }
  take_suffix(text, "\n");
  const std::string_view payload(static_cast<const char*>(record.data), record.size);
  const std::array<Value, 2> values = {{
      {"ip", Value::Type::unsigned_integer, read_long(payload, common_size)},
      {"buf", Value::Type::text, {}, text},
  }};
  sender_->add(type.event->id, event, values);
}

// The entry is as long as the stack, whatever its format says. A short one ends with 0 or -1.
void RecordDecoder::send_stack(tep_record& record, const Type& type, Event event) {
  const std::string_view payload(static_cast<const char*>(record.data), record.size);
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
  sender_->attach_stacks(event);
  sender_->add(type.event->id, event, std::span<const Value>());
}

void RecordDecoder::take(tep_record& record) {
  if (record.missed_events > 0) {
    sender_->report_loss(Loss::events_lost, "the ring buffer was full", record.missed_events);
  } else if (record.missed_events < 0) {
    sender_->report_loss(Loss::events_lost, "the ring buffer overflowed", 0);
  }
  const bool is_sound = record.size >= common_size && record.size <= max_size;
  const Type* type = is_sound ? &type_of(tep_data_type(parser_, &record)) : nullptr;
  if (type == nullptr || type->event == nullptr) {
    sender_->report_loss(Loss::records_damaged, "a record of no known event", 1);
    return;
  }
  Event event = {.time = record.ts, .cpu = record.cpu};
  event.task.tid = std::max(tep_data_pid(parser_, &record), unknown_id);
  if (event.task.tid > 0 && tep_is_pid_registered(parser_, event.task.tid)) {
    event.task_name = tep_data_comm_from_pid(parser_, event.task.tid);
  }
  const std::string_view payload(static_cast<const char*>(record.data), record.size);
  name_addresses(payload, *type);
  if (type->style == Style::plain) {
    sender_->add(type->event->id, event, payload);
  } else if (type->style == Style::message) {
    send_message(record, *type, event);
  } else {
    send_stack(record, *type, event);
  }
}

}  // namespace dtq::trace_dat
