// The names of errors and signals. A number that has none is given as its digits.
#pragma once

#include <string>

#include "runtime/base/word.h"

namespace dtq {

std::string error_name(Word number);
std::string error_description(Word number);
std::string signal_name(Word number);

}  // namespace dtq
