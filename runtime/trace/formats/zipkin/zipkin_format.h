#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format zipkin_format();

}  // namespace dtq
