#pragma once

#include "runtime/abi/batch.h"

namespace dtq::recording {

// What a lane's rows are to become.
struct LaneRequest {
  bool is_wanted = false;
  ProbeId probe = 0;
  // Its name is filled in by whoever takes the rows.
  ThreadIdentity thread = {};
  ColumnMask columns = 0;
  ColumnMask numeric_columns = 0;
  bool memory = false;
};

}  // namespace dtq::recording
