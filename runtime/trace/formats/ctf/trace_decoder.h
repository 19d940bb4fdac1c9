#pragma once

#include <span>
#include <string>

#include "runtime/trace/formats/kernel/decoder_channel.h"

namespace dtq::ctf {

// Sends the events of the traces in those folders, merged by time. It is for a decoder's process,
// and leaves what the library has allocated to that process's end. Throws Error.
void decode_traces(std::span<const std::string> folders, kernel::Sender& sender);

}  // namespace dtq::ctf
