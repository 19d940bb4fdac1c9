#include "runtime/trace/formats/kernel/decoder_channel.h"

#include <fmt/format.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <deque>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "runtime/abi/catalogue.h"
#include "runtime/base/error.h"
#include "runtime/base/input/cursor.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/tracepoint_format.h"

namespace dtq::kernel {
namespace {

// What follows a message's events: any number of these, each with its parts.
enum class Item : std::uint8_t { facts, type, symbol, loss, notice, end };

template <typename T>
  requires std::is_arithmetic_v<T> || std::is_enum_v<T>
void put(std::string& bytes, T value) {
  bytes.append(bytes_of(value));
}

void put(std::string& bytes, std::string_view text) {
  put(bytes, text.size());
  bytes.append(text);
}

template <typename... Parts>
void put_all(std::string& bytes, const Parts&... parts) {
  (put(bytes, parts), ...);
}

void put_type(std::string& bytes, std::uint32_t number, const EventType& type) {
  put_all(bytes, Item::type, number, type.format.group, type.format.name);
  for (const std::vector<PayloadField>* fields :
       {&type.format.common_fields, &type.format.fields}) {
    put(bytes, fields->size());
    for (const PayloadField& field : *fields) {
      put_all(bytes, field.name, field.offset, field.size, field.is_signed, field.kind);
    }
  }
  put_all(bytes, type.fires_event, type.feeds_providers);
}

void put_report(std::string& bytes, const TraceReport& report) {
  for (const TraceReport::Entry& loss : report.losses()) {
    put_all(bytes, Item::loss, loss.kind, loss.first_place, loss.cause, loss.count);
  }
  for (const Notice& notice : report.notices()) {
    put_all(bytes, Item::notice, notice.bearing, notice.code, notice.wording,
            notice.figures.size());
    for (const std::string& figure : notice.figures) {
      put(bytes, figure);
    }
  }
}

// SIGPROF ends the process.
void restart_watchdog() {
  const itimerval timer = {.it_interval = {}, .it_value = {Sender::max_silent_seconds, 0}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

// The sender's memory may have been overwritten, so nothing that it says is taken on trust. The
// parts of a braced list are read in order, unlike the arguments of a call.
class Message {
 public:
  Message(std::string_view bytes, Contents& contents) : cursor_(bytes), contents_(&contents) {}

  std::string_view bytes() { return cursor_.take(cursor_.u64()); }

  std::optional<std::string> take_items(TraceReport& report) {
    while (!cursor_.rest().empty()) {
      switch (one_of(Item::end)) {
        case Item::facts:
          take_facts();
          break;
        case Item::type:
          take_type();
          break;
        case Item::symbol: {
          const std::uint64_t address = cursor_.u64();
          contents_->kernel_symbols[address] = {text(), text(), cursor_.u64()};
          break;
        }
        case Item::loss: {
          const auto [kind, place, cause] =
              std::tuple{one_of(Loss::input_truncated), bytes(), bytes()};
          report.add_loss(kind, contents_->name, place, cause, cursor_.u64());
          break;
        }
        case Item::notice:
          report.add_notice(take_notice());
          break;
        case Item::end:
          return text();
      }
    }
    require(true);
    return std::nullopt;
  }

  void add_events(std::string_view encoded, EventBlock& events) const {
    while (!encoded.empty()) {
      require(begins_with_event(encoded));
      const Event event = take_event(encoded);
      const EventHeader& header = event.header;
      require(header.kind == tracepoint_hit
                  ? header.number < contents_->types.size()
                  : header.kind == task_forked || header.kind == task_found);
      event.for_each_part([&](const Part& part) {
        require(part.kind == payload_part ||
                (part.kind >= kernel_frames_part && part.kind <= name_part));
      });
      events.observe(header.time);
      events.add(event);
    }
  }

 private:
  void require(bool condition) const {
    if (!condition || !cursor_) {
      throw Error(fmt::format("cannot read {}: it is damaged in a way that upsets its decoder",
                              contents_->name));
    }
  }

  template <typename Enum>
  Enum one_of(Enum last) {
    const auto value = cursor_.read<Enum>();
    require(value <= last);
    return value;
  }

  bool flag() { return cursor_.read<std::uint8_t>() != 0; }
  std::string text() { return std::string(bytes()); }

  std::vector<PayloadField> take_fields() {
    std::vector<PayloadField> fields;
    for (std::uint64_t count = cursor_.u64(); count > 0; --count) {
      using enum PayloadField::Kind;
      const PayloadField field = {text(), cursor_.u32(), cursor_.u32(), flag(), one_of(slot_text)};
      const bool is_located = field.kind == located_text || field.kind == relative_text;
      require(field.kind == inline_text ||
              (field.size >= (is_located ? 4 : 1) && field.size <= sizeof(Word)));
      fields.push_back(field);
    }
    return fields;
  }

  void take_facts() {
    TraceInfo& info = contents_->info;
    const auto [machine, has_timestamps, is_dated, offset] =
        std::tuple{text(), flag(), flag(), cursor_.read<Word>()};
    info.architecture = contents_->is_architecture_given ? info.architecture : machine;
    info.has_timestamps = has_timestamps;
    info.wall_clock_offset = is_dated ? std::optional(offset) : std::nullopt;
  }

  void take_type() {
    std::deque<EventType>& types = contents_->types;
    const std::uint32_t number = cursor_.u32();
    EventType type = tracepoint_type({text(), text(), 0, take_fields(), take_fields()});
    type.fires_event = flag();
    type.feeds_providers = flag();
    require(number <= types.size() && number < EventWriter::max_types);
    if (number == types.size()) {
      types.push_back(std::move(type));
    } else {
      types[number].format = std::move(type.format);
    }
    ++contents_->version;
  }

  Notice take_notice() {
    Notice notice = {one_of(Bearing::gap_in_switches), text(), text(), {}};
    for (std::uint64_t count = cursor_.u64(); count > 0 && cursor_; --count) {
      notice.figures.push_back(text());
    }
    return notice;
  }

  Cursor cursor_;
  Contents* contents_;
};

}  // namespace

Sender::Sender(int fd, Contents& contents)
    : fd_(fd), contents_(&contents), writer_(contents, report_) {
  writer_.aim(events_);
  restart_watchdog();
}

void Sender::report_loss(Loss kind, std::string_view cause, std::uint64_t count) {
  writer_.report_loss(kind, fmt::format("after event {}", events_sent_ + events_.size()), cause,
                      count);
}

void Sender::end_record() {
  constexpr std::size_t most_records = 1024;
  constexpr std::size_t most_bytes = std::size_t{1} << 20;
  if (++records_ % most_records == 0 || events_.events().size() >= most_bytes) {
    send(std::nullopt);
  }
}

void Sender::send(std::optional<std::string_view> failure) {
  const TraceInfo& info = contents_->info;
  message_.clear();
  put_all(message_, MessageLength{0}, events_.events(), Item::facts, info.architecture,
          info.has_timestamps, info.wall_clock_offset.has_value(),
          info.wall_clock_offset.value_or(0));
  for (std::uint32_t type = 0; type < contents_->types.size(); ++type) {
    if (writer_.version_of(type) > version_sent_) {
      put_type(message_, type, contents_->types[type]);
    }
  }
  for (const auto& [address, symbol] : std::exchange(contents_->kernel_symbols, {})) {
    put_all(message_, Item::symbol, address, symbol.module, symbol.function, symbol.offset);
  }
  put_report(message_, std::exchange(report_, {}));
  if (failure) {
    put_all(message_, Item::end, *failure);
  }
  const MessageLength length = message_.size() - sizeof length;
  std::memcpy(message_.data(), &length, sizeof length);
  for (std::string_view rest = message_; !rest.empty();) {
    const ssize_t count = write(fd_, rest.data(), rest.size());
    if (count < 0 && errno != EINTR) {
      _exit(1);  // nobody is listening any more
    }
    rest.remove_prefix(count < 0 ? 0 : static_cast<std::size_t>(count));
  }
  version_sent_ = contents_->version;
  events_sent_ += events_.size();
  events_.clear();
  restart_watchdog();
}

std::optional<std::string> receive(std::string_view message, Contents& contents,
                                   TraceReport& report, EventBlock& events) {
  Message parts(message, contents);
  const std::string_view encoded = parts.bytes();
  std::optional<std::string> failure = parts.take_items(report);
  parts.add_events(encoded, events);
  return failure;
}

}  // namespace dtq::kernel
