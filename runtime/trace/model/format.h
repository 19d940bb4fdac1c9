#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "runtime/trace/model/source.h"

namespace dtq {

// One kind of trace. Each folder under formats/ defines one, and pipeline/formats.cpp lists them.
struct Format {
  std::string_view name;
  // Judges by the first bytes of the content. On a pipe it is asked again as more of them arrive;
  // `is_whole` says that no more will be offered.
  bool (*recognises)(std::string_view head, bool is_whole);
  // Nothing of the input has been consumed.
  std::unique_ptr<Source> (*open)(Input input, const SourceContext& context);
  // For a format whose traces can be folders. Gives nothing if the folder is not one of them.
  std::unique_ptr<Source> (*open_folder)(const std::string& path,
                                         const SourceContext& context) = nullptr;
};

}  // namespace dtq
