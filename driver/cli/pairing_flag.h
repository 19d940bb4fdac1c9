#pragma once

#include "driver/cli/flag.h"
#include "driver/slices/slices.h"

namespace dtq {

inline Flag pairing_flag(SliceRequest& request) {
  return {"--pair-by", "FIELD",
          "match x_start or x_begin with x_end by this argument, across threads",
          [&request](const std::string& name) {
            request.pair_field = name.starts_with("args") && name.find("->") != std::string::npos
                                     ? name
                                     : "args->" + name;
          }};
}

}  // namespace dtq
