#include "runtime/base/output/json.h"

#include <algorithm>

#include "runtime/base/output/output_file.h"
#include "runtime/base/output/real_text.h"
#include "runtime/base/unicode.h"

namespace dtq {
namespace {

void append_character(std::string& out, std::string_view character) {
  // For a control character of one byte or of two, the last byte is its code.
  const auto last = static_cast<unsigned char>(character.back());
  if (const std::size_t index = std::string_view("\"\\\n\t\r").find(character[0]);
      index != std::string_view::npos) {
    out += {'\\', "\"\\ntr"[index]};
  } else if (last < ' ' || last == 0x7f || (character[0] == '\xc2' && last < 0xa0)) {
    append(out, "\\u{:04x}", last);
  } else {
    out += character;
  }
}

bool is_plain(char byte) {
  return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

}  // namespace

// RapidJSON would let through DEL and the C1 controls, which a terminal obeys, and broken UTF-8.
void Json::write_string(std::string_view text) {
  begin_value();
  std::string& out = stream_.out;
  out += '"';
  while (!text.empty()) {
    std::size_t length = std::ranges::find_if_not(text, is_plain) - text.begin();
    if (length > 0) {
      out += text.substr(0, length);
    } else {
      length = character_length(text);
      append_character(out, length == 0 ? "\ufffd" : text.substr(0, length));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  out += '"';
}

std::string_view name_of_non_finite(double real) {
  if (std::isnan(real)) {
    return "NaN";
  }
  return real < 0 ? "-Infinity" : "Infinity";
}

void Json::write_real(double real) {
  if (std::isfinite(real)) {
    write(Raw{real_text(real)});
  } else {
    write_string(name_of_non_finite(real));
  }
}

void Json::write(Bytes value) {
  if (is_utf8(value.bytes)) {
    return write_string(value.bytes);
  }
  std::string digits;
  for (const unsigned char byte : value.bytes) {
    append(digits, "{:02x}", byte);
  }
  object({{"hex", digits}});
}

void Json::write(Raw value) {
  begin_value();
  stream_.out += value.text;
}

void Json::begin(Members members) {
  writer_.StartObject();
  add(members);
}

void Json::add(Members members) {
  for (const Member& member : members) {
    if (member.is_present) {
      write_string(member.name);
      write(member.value);
    }
  }
}

// To the writer they are one name, with an empty value whose colon is taken back.
void Json::splice(std::string_view members) {
  if (!members.empty()) {
    write(Raw{members});
    begin_value();
    stream_.out.pop_back();
  }
}

void Json::object(Members members) {
  begin(members);
  end();
}

void Json::line(Members members) {
  begin(members);
  end_line();
}

void Json::end_line() {
  end();
  stream_.out += '\n';
  writer_.Reset(stream_);
}

void Json::tuple(std::initializer_list<Any> items) {
  write(items);
}

}  // namespace dtq
