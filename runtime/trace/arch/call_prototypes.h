// The one table of what each system call takes. call_arguments.h is the way to ask it.
#pragma once

#include <span>
#include <string_view>

namespace dtq {

struct CallPrototype {
  // Both are lists of words. A parameter is NAME:TYPE, with a type from argument_types.cpp. A name
  // alone has the type of that name if there is one, and is otherwise a pointer. After it may come
  // `<POINTEE` for what the call reads there, or `>POINTEE` for what it fills in; see pointees.cpp.
  std::string_view calls;
  std::string_view parameters;
};

// A form for 32-bit machines that only adds `32`, `64` or `_time64` to a call's name is not listed.
std::span<const CallPrototype> call_prototypes();

}  // namespace dtq
