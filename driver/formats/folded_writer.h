#pragma once

#include <string>

#include "driver/formats/weighed_stacks.h"

namespace dtq {

// A path as "name;outer;inner", whose parts hold no `;`.
std::string folded(std::string path);

// "name;outer;inner 42", as flame graph tools read it.
void write_folded(std::vector<WeighedStacks>&& all, OutputFile& output, const Messenger& messenger);

}  // namespace dtq
