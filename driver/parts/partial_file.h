// A PartialState as bytes; see docs/many-traces.md.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "driver/parts/partial_state.h"
#include "runtime/base/input/stop_request.h"

namespace dtq::parts {

inline constexpr std::uint32_t partial_version = 2;

std::string encode_partial(const PartialState& state);
// Throws Error, whose message does not name the file.
std::unique_ptr<PartialState> decode_partial(std::string_view bytes);

// "-" is a standard stream. These throw Error.
std::unique_ptr<PartialState> read_partial(const std::string& path, const StopRequest& stop);
// Only another such file, or an empty one, may be replaced. Call it before a long run.
void require_replaceable(const std::string& path);
void write_partial(const std::string& path, const PartialState& state);

// The part that holds the scripts, by itself. Taking throws Malformed.
void put_request(std::string& out, const CompileRequest& request);
CompileRequest take_request(recording::ByteReader& in);
void put_strings(std::string& out, const std::vector<std::string>& strings);
std::vector<std::string> take_strings(recording::ByteReader& in);

}  // namespace dtq::parts
