#pragma once

#include <string>

#include "driver/check/verdict.h"

namespace dtq::check {

// For a job's summary or a comment on a change. All text from a trace or a script is set as code,
// where nothing becomes a link, a tag or a mention.
std::string markdown_report(const Verdict& verdict);

}  // namespace dtq::check
