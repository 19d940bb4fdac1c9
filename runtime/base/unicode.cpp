#include "runtime/base/unicode.h"

#include <iconv.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdint>

#include "runtime/base/error.h"

namespace dtq {

Utf16Reader::Utf16Reader() : converter_(nullptr, iconv_close) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw Error("this machine's C library cannot read UTF-16; save the text as UTF-8");
  }
  converter_.reset(converter);
}

std::size_t Utf16Reader::append(std::string_view bytes, std::string& out) {
  char* from = const_cast<char*>(bytes.data());
  std::size_t left = bytes.size();
  std::size_t room = 2 * left;
  out.resize(out.size() + room);
  char* to = out.data() + out.size() - room;
  while (iconv(converter_.get(), &from, &left, &to, &room) == SIZE_MAX && errno == EILSEQ) {
    to = std::ranges::copy(std::string_view("\ufffd"), to).out;
    room -= 3;
    from += 2;
    left -= 2;
  }
  out.resize(out.size() - room);
  return bytes.size() - left;
}

bool is_utf8(std::string_view text) {
  return simdjson::validate_utf8(text);
}

std::size_t character_length(std::string_view text) {
  const std::size_t length = std::countl_one(static_cast<unsigned char>(text[0]));
  if (length == 0) {
    return 1;
  }
  return length <= text.size() && is_utf8(text.substr(0, length)) ? length : 0;
}

}  // namespace dtq
