// A stage with the programs that use <dtq/probe.h>.
#pragma once

#include <string_view>

#include "tests/support/live.h"

namespace dtq::test {

class Shop : public Stage {
 public:
  Shop();

  // `dtq -q -n SCRIPT -c COMMAND` with no privilege. The empty line with which every run ends is
  // left out.
  Outcome trace(std::string_view script, std::string_view command,
                std::string_view flags = "") const;
};

}  // namespace dtq::test
