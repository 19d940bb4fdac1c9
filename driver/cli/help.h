#pragma once

#include <string>

namespace dtq {

std::string help_text();

}  // namespace dtq
