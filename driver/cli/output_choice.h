#pragma once

#include <string>

#include "driver/cli/flag.h"
#include "driver/formats/result_writer.h"

namespace dtq {

// What the command line says about a query's results.
struct OutputChoice {
  std::string path;
  ResultFormat format = ResultFormat::text;

  FlagGroup flags();
  // Keeps a traced command's own output out of a stream that a program is to read.
  EventOrigin shield(EventOrigin origin) const;
};

}  // namespace dtq
