#include "runtime/trace/formats/kernel/decoder_channel.h"

#include <fmt/core.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <type_traits>

#include "runtime/base/error.h"

namespace dtq::kernel {

enum class Sender::Type : std::uint8_t {
  facts,
  declaration,
  name,
  payload,
  values,
  task_record,
  stacks,
  address,
  loss,
  notice,
  end,
};

namespace {

using Length = std::uint32_t;

constexpr std::size_t flush_size = std::size_t{32} << 10;

template <typename T>
  requires std::is_arithmetic_v<T> || std::is_enum_v<T>
void put(std::string& bytes, T value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void put(std::string& bytes, std::string_view text) {
  put(bytes, static_cast<Length>(text.size()));
  bytes.append(text);
}

template <typename T>
void put(std::string& bytes, const std::optional<T>& value) {
  put(bytes, value.has_value());
  if (value) {
    put(bytes, *value);
  }
}

template <typename... Parts>
void put_all(std::string& bytes, const Parts&... parts) {
  (put(bytes, parts), ...);
}

void put(std::string& bytes, const Event& event) {
  put_all(bytes, event.time, event.task.pid, event.task.tid, event.cpu, event.task_name,
          event.has_exact_name, event.stack, event.user_stack);
}

void put(std::string& bytes, std::span<const Value> values) {
  for (const Value& value : values) {
    put_all(bytes, value.name, value.type, value.number, value.text, value.is_common);
  }
}

void put(std::string& bytes, std::span<const std::string> texts) {
  for (const std::string_view text : texts) {
    put(bytes, text);
  }
}

// SIGPROF ends the process.
void restart_watchdog() {
  const itimerval timer = {.it_interval = {}, .it_value = {Sender::max_silent_seconds, 0}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

}  // namespace

Sender::Sender(int fd) : fd_(fd) {
  restart_watchdog();
}

template <typename... Parts>
void Sender::send(Type type, const Parts&... parts) {
  const std::size_t start = buffer_.size();
  put_all(buffer_, Length{0}, type);
  (put(buffer_, parts), ...);
  const auto length = static_cast<Length>(buffer_.size() - start - sizeof(Length));
  std::memcpy(buffer_.data() + start, &length, sizeof length);
  if (buffer_.size() >= flush_size) {
    flush();
  }
}

void Sender::flush() {
  for (std::string_view rest = buffer_; !rest.empty();) {
    const ssize_t count = write(fd_, rest.data(), rest.size());
    if (count < 0 && errno != EINTR) {
      _exit(1);  // nobody is listening any more
    }
    rest.remove_prefix(count < 0 ? 0 : static_cast<std::size_t>(count));
  }
  buffer_.clear();
  restart_watchdog();
}

void Sender::set_facts(std::string_view machine, std::optional<std::int64_t> wall_clock_offset,
                       bool has_timestamps) {
  send(Type::facts, machine, wall_clock_offset, has_timestamps);
}

void Sender::declare(std::uint32_t kind, std::string_view group, std::string_view text,
                     int long_size) {
  send(Type::declaration, kind, group, text, long_size);
}

void Sender::name_kind(std::uint32_t kind, std::string_view group, std::string_view name,
                       Role role) {
  send(Type::name, kind, group, name, role);
}

void Sender::add(std::uint32_t kind, const Event& event, std::string_view payload) {
  send(Type::payload, kind, event, payload);
}

void Sender::add(std::uint32_t kind, const Event& event, std::span<const Value> values) {
  send(Type::values, kind, event, values);
}

void Sender::add(const Event& event, const TaskRecord& record) {
  send(Type::task_record, event, record.type, record.other.pid, record.other.tid);
}

void Sender::attach_stacks(const Event& entry) {
  send(Type::stacks, entry);
}

void Sender::name_address(std::uint64_t address, const Symbol& symbol) {
  send(Type::address, address, std::string_view(symbol.module), std::string_view(symbol.function),
       symbol.offset);
}

void Sender::report_loss(Loss kind, std::string_view cause, std::uint64_t count) {
  send(Type::loss, kind, cause, count);
}

void Sender::notice(const Notice& notice) {
  send(Type::notice, notice.bearing, std::string_view(notice.code),
       std::string_view(notice.wording), std::span(notice.figures));
}

void Sender::finish(std::string_view failure) {
  send(Type::end, failure);
  flush();
}

// The sender's memory may have been overwritten, so nothing that it says is taken on trust.
class Receiver::Parts {
 public:
  Parts(std::string_view bytes, const EventStore& store) : bytes_(bytes), store_(&store) {}

  bool empty() const { return bytes_.empty(); }

  void require(bool condition) const {
    if (!condition) {
      throw Error(fmt::format("cannot read {}: it is damaged in a way that upsets its decoder",
                              store_->input()));
    }
  }

  template <typename T>
  T number() {
    T value;
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  template <typename Enum>
  Enum one_of(Enum last) {
    const auto value = number<Enum>();
    require(value <= last);
    return value;
  }

  bool flag() { return number<std::uint8_t>() != 0; }
  std::string_view text() { return take(number<Length>()); }

  template <typename T>
  std::optional<T> optional() {
    return flag() ? std::optional(number<T>()) : std::nullopt;
  }

  std::optional<std::string_view> optional_text() {
    return flag() ? std::optional(text()) : std::nullopt;
  }

  Notice notice() {
    Notice notice = {
        one_of(Bearing::gap_in_switches), std::string(text()), std::string(text()), {}};
    while (!empty()) {
      notice.figures.emplace_back(text());
    }
    return notice;
  }

  TaskId task() { return {number<std::int32_t>(), number<std::int32_t>()}; }

  Event event() {
    return {.time = number<Time>(),
            .task = task(),
            .cpu = optional<std::int32_t>(),
            .task_name = text(),
            .has_exact_name = flag(),
            .stack = optional_text(),
            .user_stack = optional_text()};
  }

 private:
  std::string_view take(std::size_t size) {
    require(size <= bytes_.size());
    const std::string_view taken = bytes_.substr(0, size);
    bytes_.remove_prefix(size);
    return taken;
  }

  std::string_view bytes_;
  const EventStore* store_;
};

std::size_t Receiver::receive(std::string_view bytes, EventStore& store) {
  std::string_view rest = bytes;
  while (rest.size() >= sizeof(Length)) {
    const std::size_t length = Parts(rest, store).number<Length>();
    if (rest.size() - sizeof(Length) < length) {
      break;
    }
    Parts parts(rest.substr(sizeof(Length), length), store);
    act(parts, store);
    rest.remove_prefix(sizeof(Length) + length);
  }
  return bytes.size() - rest.size();
}

void Receiver::declare(Parts& parts, EventStore& store) {
  const auto kind = parts.number<std::uint32_t>();
  const std::string_view group = parts.text();
  const std::string_view text = parts.text();
  std::optional<TracepointFormat> format =
      TracepointFormat::parse(group, text, parts.number<int>());
  kinds_[kind] = format ? &store.declare(std::move(*format)) : nullptr;
}

void Receiver::add(Parts& parts, bool has_values, EventStore& store) {
  const auto found = kinds_.find(parts.number<std::uint32_t>());
  if (found == kinds_.end() || found->second == nullptr) {
    store.report_loss(Loss::records_damaged, "", "an event whose format is missing or damaged");
    return;
  }
  Kind& kind = *found->second;
  const Event event = parts.event();
  parts.require(kind.learned.has_value() == has_values);
  if (!has_values) {
    store.add(kind, event, parts.text());
    return;
  }
  values_.clear();
  while (!parts.empty()) {
    values_.push_back({parts.text(), parts.one_of(Value::Type::missing_text),
                       parts.optional<Word>(), parts.text(), parts.flag()});
  }
  store.add(kind, event, values_);
}

// The parts of a braced list are read in order, unlike the arguments of a call.
void Receiver::act(Parts& parts, EventStore& store) {
  using Type = Sender::Type;
  switch (const Type type = parts.one_of(Type::end)) {
    case Type::facts:
      store.facts().machine = parts.text();
      store.facts().wall_clock_offset = parts.optional<std::int64_t>();
      store.facts().has_timestamps = parts.flag();
      break;
    case Type::declaration:
      declare(parts, store);
      break;
    case Type::name: {
      const auto [kind, group, name] =
          std::tuple{parts.number<std::uint32_t>(), parts.text(), parts.text()};
      kinds_[kind] = &store.kind(group, name, parts.one_of(Role::provider_only));
      break;
    }
    case Type::payload:
    case Type::values:
      add(parts, type == Type::values, store);
      break;
    case Type::task_record: {
      const Event event = parts.event();
      store.add(event, {parts.one_of(TaskRecord::Type::slept), parts.task()});
      break;
    }
    case Type::stacks:
      store.attach_stacks(parts.event());
      break;
    case Type::address: {
      const auto address = parts.number<std::uint64_t>();
      store.name_address(address, {std::string(parts.text()), std::string(parts.text()),
                                   parts.number<std::uint64_t>()});
      break;
    }
    case Type::loss: {
      const auto [kind, cause] = std::pair{parts.one_of(Loss::input_truncated), parts.text()};
      store.report_loss(kind, fmt::format("after event {}", store.event_count()), cause,
                        parts.number<std::uint64_t>());
      break;
    }
    case Type::notice:
      store.notice(parts.notice());
      break;
    case Type::end:
      failure_ = parts.text();
      break;
  }
}

}  // namespace dtq::kernel
