// A PartialState as bytes; see docs/stored-files.md.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "driver/parts/partial_state.h"

namespace dtq::parts {

std::string encode_partial(const PartialState& state);
// Throws Error, whose message does not name the file.
std::unique_ptr<PartialState> decode_partial(std::string_view bytes);

// "-" is a standard stream. These throw Error.
std::unique_ptr<PartialState> read_partial(const std::string& path);
// Only another such file, or an empty one, may be replaced. Call it before a long run.
void require_replaceable(const std::string& path);
void write_partial(const std::string& path, const PartialState& state);

}  // namespace dtq::parts
