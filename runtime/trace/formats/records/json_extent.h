#pragma once

namespace dtq::records {

// The end of the string, object or array that begins at `start`. It checks only that brackets match
// and that strings are UTF-8 without control characters, and gives null for anything less.
// Input::padding bytes after `end` must be readable.
const char* find_json_end(const char* start, const char* end);

}  // namespace dtq::records
