// format_call(), and the other functions behind compiler/check/named_arguments.h.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "runtime/base/look_up.h"
#include "runtime/trace/arch/call_arguments.h"
#include "stdlib/call_memory.h"
#include "stdlib/library_builtins.h"
#include "stdlib/number_names.h"

namespace dtq {
namespace {

using Place = CallParameter::Place;

constexpr std::size_t registers = std::tuple_size_v<CallRegisters>;

// What __format_call() is given. See call_notes.cpp in the compiler.
struct NotedCall {
  Word name;
  Word machine;
  Word convention;
  Word is_entered;
  Word shape;
  Word is_return;
  Word result;
  Word error;
  Word outcome;
  CallRegisters words;
  CallRegisters texts;

  bool is_known(std::size_t position) const { return ((shape >> position) & 1) != 0; }
  bool is_narrow() const { return is_known(registers); }
};

// After one of these values, a call takes only that many more arguments.
// clang-format off
constexpr auto remaining_arguments = std::to_array<std::pair<std::string_view, std::size_t>>({
    {"F_GETFD", 0}, {"F_GETFL", 0}, {"F_GETOWN", 0}, {"F_GETPIPE_SZ", 0}, {"F_GET_SEALS", 0},
    {"FIOCLEX", 0}, {"FIONCLEX", 0}, {"FUTEX_WAKE", 1}, {"FUTEX_WAKE_PRIVATE", 1},
    {"FUTEX_WAIT", 2}, {"FUTEX_WAIT_PRIVATE", 2}, {"MREMAP_MAYMOVE", 0}, {"PR_SET_NAME", 1},
    {"PR_GET_NAME", 1}, {"PR_CAPBSET_READ", 1},
});
// clang-format on

// An open that makes no file has no mode.
std::optional<std::size_t> arguments_after(const CallParameter& parameter, std::string_view text) {
  const bool makes_file = text.find("O_CREAT") != std::string_view::npos ||
                          text.find("O_TMPFILE") != std::string_view::npos;
  return parameter.type->name == "open" && !makes_file ? 0 : look_up(remaining_arguments, text);
}

class CallFormatter {
 public:
  CallFormatter(Machine& machine, const NotedCall& call)
      : machine_(machine), call_(call), name_(machine.text(call.name)) {}

  std::string text() {
    if (call_.is_entered != 0) {
      add_arguments();
    } else {
      arguments_.emplace_back("...");
    }
    return fmt::format("{}({}){}", name_, fmt::join(arguments_, ", "),
                       call_.is_return != 0 ? " = " + result_text() : "");
  }

 private:
  void add_arguments() {
    const CallConvention convention = {call_.is_narrow()
                                           ? CallConvention::Kind::narrow
                                           : static_cast<CallConvention::Kind>(call_.convention),
                                       machine_.text(call_.machine)};
    const std::optional<std::vector<CallParameter>> parameters = parameters_of(name_, convention);
    for (std::size_t i = 0; !parameters && i < registers; ++i) {
      arguments_.push_back(call_.is_known(i) ? number_text(call_.words[i]) : "?");
    }
    std::size_t count = parameters ? parameters->size() : 0;
    for (std::size_t i = 0; i < count; ++i) {
      const CallParameter& parameter = (*parameters)[i];
      arguments_.push_back(argument_text(parameter));
      if (const std::optional<std::size_t> more = arguments_after(parameter, arguments_.back())) {
        count = std::min(count, i + 1 + *more);
      }
    }
  }

  std::optional<Word> value_of(const CallParameter& parameter) const {
    const std::size_t first = parameter.position;
    if (parameter.place == Place::unknown || !call_.is_known(first)) {
      return std::nullopt;
    }
    if (parameter.place == Place::one_register) {
      return argument_value(parameter.width, call_.words[first]);
    }
    const std::size_t high = parameter.place == Place::low_then_high ? 1 : 0;
    return static_cast<Word>(static_cast<std::uint64_t>(call_.words[first + high]) << 32 |
                             static_cast<std::uint32_t>(call_.words[first + 1 - high]));
  }

  std::string argument_text(const CallParameter& parameter) const {
    const std::optional<Word> value = value_of(parameter);
    if (!value) {
      return "?";
    }
    const std::string_view pointee = machine_.text(call_.texts[parameter.position]);
    // A 32-bit program lays out its structures in another way.
    if (!pointee.empty() && (!call_.is_narrow() || parameter.type->form != ArgumentForm::address)) {
      return std::string(pointee);
    }
    return parameter.type->form == ArgumentForm::dependent
               ? dependent_text(*value)
               : value_text(*parameter.type, *value, machine_.text(call_.machine));
  }

  std::string dependent_text(Word value) const {
    for (const std::string& earlier : arguments_) {
      if (const ArgumentType* type = find_argument_type(earlier)) {
        return value_text(*type, value, machine_.text(call_.machine));
      }
    }
    return number_text(value);
  }

  // For what may be a number or an address.
  static std::string number_text(Word value) {
    constexpr Word lowest_address = 1 << 16;
    return value > -lowest_address && value < lowest_address ? std::to_string(value)
                                                             : address_text(value);
  }

  std::string result_text() const {
    constexpr std::array give_addresses = {"brk", "mmap", "mmap2", "mremap", "shmat"};
    if (call_.error < 0) {
      return "-1 ?";
    }
    if (call_.error != 0) {
      const std::string error = error_name(call_.error);
      return fmt::format("{} {} ({})", error.starts_with("ERESTART") ? "?" : "-1", error,
                         error_description(call_.error));
    }
    if (std::ranges::count(give_addresses, name_) != 0) {
      return address_text(call_.result);
    }
    if (name_ == "umask") {
      return fmt::format("{:#03o}", call_.result);
    }
    if (call_.result != 0 && name_.starts_with("fcntl") && arguments_.size() == 2 &&
        (arguments_[1] == "F_GETFL" || arguments_[1] == "F_GETFD")) {
      const char* type = arguments_[1] == "F_GETFL" ? "F_SETFL" : "F_SETFD";
      return fmt::format(
          "{:#x} (flags {})", call_.result,
          names_of_value(*find_argument_type(type), call_.result, machine_.text(call_.machine)));
    }
    constexpr std::array time_out = {"poll", "ppoll", "select", "pselect6"};
    const std::string_view outcome = call_.result == 0 && std::ranges::count(time_out, name_) != 0
                                         ? "Timeout"
                                         : machine_.text(call_.outcome);
    return outcome.empty() ? std::to_string(call_.result)
                           : fmt::format("{} ({})", call_.result, outcome);
  }

  Machine& machine_;
  const NotedCall& call_;
  std::string_view name_;
  std::vector<std::string> arguments_;
};

Word format_call(Machine& machine, Arguments arguments) {
  std::array<Word, sizeof(NotedCall) / sizeof(Word)> words = {};
  std::ranges::copy(arguments, words.begin());
  return machine.make_string(CallFormatter(machine, std::bit_cast<NotedCall>(words)).text());
}

// See note_memory() in the compiler. It gives the text so far if it has nothing to add.
Word format_memory(Machine& machine, Arguments arguments) {
  const std::string text = pointee_text(machine.memory(), *find_pointee(machine.text(arguments[2])),
                                        {arguments[0], arguments[1], arguments[3], arguments[4]});
  if (text.empty()) {
    return arguments[5];
  }
  const std::string_view earlier = arguments[6] != 0 ? machine.text(arguments[5]) : "";
  return machine.make_string(earlier.empty() ? text : fmt::format("{}, {}", earlier, text));
}

// Most calls may come this way, so nothing is thrown for them.
Word lack_argument(Machine& machine, Arguments arguments) {
  if (arguments[0] == 0) {
    machine.set_fault({FaultKind::abandoned});
    return 0;
  }
  const std::string_view advice = machine.text(arguments[2]);
  throw Fault{
      FaultKind::missing_field, -1,
      fmt::format("`{}`{}{}", machine.text(arguments[1]), advice.empty() ? "" : "; ", advice)};
}

// Only the compiler calls it, since no script can spell its name.
Builtin internal(std::string_view name, std::string_view result, Effect effect,
                 Word (*evaluate)(Machine&, Arguments)) {
  return {.name = name,
          .result = result,
          .effect = effect,
          .evaluate = evaluate,
          .is_addition = true,
          .is_stateless = true};
}

}  // namespace

std::vector<Builtin> call_builtins() {
  return {
      {.name = "format_call",
       .result = "string",
       .parameters = {optional(typed("int", "bytes"))},
       .is_addition = true,
       .doc = "In a `syscall` probe, the call as strace would print it, with flags by name. At the "
              "return it ends with the result or the error. Of data it shows 32 `bytes` unless "
              "that is given. See [system calls](providers.md#syscall)."},
      internal("__format call", "string", Effect::none, format_call),
      internal("__format memory", "string", Effect::copies_in, format_memory),
      internal("__lack argument", "void", Effect::none, lack_argument),
  };
}

}  // namespace dtq
