#pragma once

#include <string>
#include <string_view>

#include "runtime/trace/model/reader.h"

namespace dtq {

Format access_log_format();
Format syslog_format();
Format glog_format();
Format postgresql_format();
Format cri_format();
Format logfmt_format();
// Its lines are JSON, so it must be tried before JSON Lines.
Format docker_format();

// No content tells of these two.
Format lines_format();
Format pattern_format();

// The start of a line, for a message.
std::string shown_line(std::string_view line);

}  // namespace dtq
