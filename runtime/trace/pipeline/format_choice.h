// For a file whose content does not tell its format.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/trace/model/read_options.h"
#include "runtime/trace/model/reader.h"

namespace dtq {

// The format that --read-as, --pattern or --columns asks for, if any. Throws Error.
std::optional<Format> named_format(std::span<const Format> formats, const ReadOptions& options);

// Shows how a file that no format recognises begins, and says which flag would read it.
std::string advice_on_unknown(std::span<const Format> formats, std::string_view head);

}  // namespace dtq
