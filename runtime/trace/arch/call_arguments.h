// The arguments of each system call: their names, their types, and where each machine puts them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/word.h"
#include "runtime/trace/arch/argument_types.h"

namespace dtq {

// A field of `syscall` entries, which only the calls of 32-bit programs have.
inline constexpr const char* narrow_call_field = "is_32_bit";

struct Pointee;

using CallRegisters = std::array<Word, 6>;

// How a call's arguments lie among arg0 to arg5.
struct CallConvention {
  enum class Kind : std::uint8_t {
    // As in the machine's own programs.
    native,
    // As in its 32-bit programs.
    narrow,
    // As dtq reads them from an strace log of any machine.
    logged,
  };

  Kind kind = Kind::native;
  // As uname gives it. Empty for x86-64.
  std::string_view machine = {};
};

struct CallParameter {
  enum class Place : std::uint8_t {
    one_register,
    // This one and the next.
    low_then_high,
    high_then_low,
    // In the first 64 bits of the structure that the register points to.
    structure,
    // The call has none, and acts as if it were AT_FDCWD.
    implied,
    // In a structure that dtq does not read.
    unknown,
  };

  std::string_view name;
  const ArgumentType* type;
  Place place;
  std::size_t position;
  // Of its one register: `word`, `signed_int`, `unsigned_int` or `id`.
  ArgumentWidth width;
  // What it points to, if format_call() shows that, and whether the call fills it in.
  const Pointee* pointee = nullptr;
  bool is_filled_in = false;
};

// In the call's order. Nothing for a call that dtq does not know.
std::optional<std::vector<CallParameter>> parameters_of(std::string_view call,
                                                        CallConvention convention = {});

// What scripts can name: the parameters, and then the names that many calls share, such as `path`.
std::vector<CallParameter> named_arguments_of(std::string_view call,
                                              CallConvention convention = {});
std::optional<CallParameter> find_named_argument(std::string_view call, std::string_view name,
                                                 CallConvention convention = {});

// The calls that `%NAME` stands for in a probe description, as "open,openat,...". Nothing if there
// is no such class.
std::optional<std::string> calls_of_class(std::string_view name);
std::vector<std::string> call_classes();

// What a system call makes of its registers.
class CallArguments {
 public:
  CallArguments() = default;
  CallArguments(std::string_view call, CallConvention convention);

  Word value(std::size_t index, Word bits) const { return argument_value(widths_[index], bits); }

 private:
  std::array<ArgumentWidth, std::tuple_size_v<CallRegisters>> widths_ = {};
};

}  // namespace dtq
