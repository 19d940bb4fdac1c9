// Most probes of sysinfo and vminfo count what other probes already tell: readch is the result of
// each read, and pswitch is each off-cpu. They are made here from those probes' rows, so that every
// source has them.
#pragma once

#include <memory>

#include "runtime/trace/model/source.h"

namespace dtq {

// A derived probe is added when a description names its provider. A script that uses none reads the
// source's own batches.
std::unique_ptr<Source> with_derived_probes(std::unique_ptr<Source> source,
                                            const SourceContext& context);

}  // namespace dtq
