// A machine for another thread, with strings and aggregations of its own. It prints and tells
// nothing.
#pragma once

#include <cstddef>
#include <vector>

#include "runtime/abi/catalogue.h"
#include "runtime/abi/frame.h"
#include "runtime/abi/program.h"
#include "runtime/abi/string_pool.h"
#include "runtime/base/file_descriptor.h"
#include "runtime/base/output/output_file.h"
#include "runtime/engine/harvest.h"
#include "runtime/engine/machine.h"

namespace dtq {

struct Hand {
  // The chief has fired BEGIN. Its variables and options stay as they are now until END.
  Hand(Machine& chief, const Program& program, const Catalogue& catalogue);

  std::size_t key_count();

  // Takes its aggregations' entries away.
  std::vector<Harvest> reap();

  std::size_t aggregation_count;
  StringPool strings;
  OutputFile output = {FileDescriptor(), "nowhere"};
  Machine machine;
};

}  // namespace dtq
