// Runs a library that decodes a trace in a process of its own.
//
// libtracecmd and libbabeltrace2 trust their input: on a damaged file they may crash, abort, print
// or never return. There that harms nothing, and becomes an error or a reported loss. They are also
// loaded only there, so no other run pays for them.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "runtime/trace/formats/kernel/decoder_channel.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/reader.h"
#include "runtime/trace/model/source.h"

namespace dtq::kernel {

// `decode` runs in the new process, and may throw Error with a phrase that says what is wrong.
// `library` names it in messages.
std::unique_ptr<Reader> start_decoder(std::string library, Contents contents,
                                      const std::function<void(Sender&)>& decode,
                                      const SourceContext& context);

}  // namespace dtq::kernel
