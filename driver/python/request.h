// What the module asks for, which it gives as a list of names and values.
#pragma once

#include <dtq/dtq.h>

#include <span>

namespace dtq::python {

struct Request {
  // Throws Error if a script cannot be loaded or a flag is wrong.
  explicit Request(std::span<const char* const> words);

  Events events = Events::system();
  Scripts scripts;
  bool is_check = false;
  CheckTerms terms;
};

}  // namespace dtq::python
