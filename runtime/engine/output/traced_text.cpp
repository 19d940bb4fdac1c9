#include "runtime/engine/output/traced_text.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/abi/frame.h"
#include "runtime/abi/stack_text.h"
#include "runtime/base/output/output_file.h"
#include "runtime/base/output/real_text.h"
#include "runtime/base/output/visible_text.h"

namespace dtq {
namespace {

// Room for any number of the size, though not always for its sign.
int column_width(Type type) {
  switch (type->size) {
    case 1:
      return 3;
    case 2:
      return 5;
    case 4:
      return 10;
    default:
      return type->is_signed ? 19 : 20;
  }
}

// DTrace shows scratch memory by its offset, which starts at 8.
Word shown_address(Word address) {
  const auto bits = static_cast<std::uint64_t>(address);
  return (bits & guest::range_mask) == guest::scratch ? Word{static_cast<std::uint32_t>(bits)} + 8
                                                      : address;
}

bool is_zero(std::string_view bytes) {
  return bytes.find_first_not_of('\0') == std::string_view::npos;
}

class ObjectWriter {
 public:
  ObjectWriter(std::string& out, std::string_view bytes, std::size_t limit)
      : out_(out), bytes_(bytes), limit_(std::min(limit, bytes.size())) {}

  void write_whole(Type type) {
    write({"", type}, 0, 0);
    close_records();
  }

 private:
  static constexpr std::size_t max_depth = 10;
  // Unions within unions can give a few bytes a vast number of members.
  static constexpr std::size_t max_members = 1 << 16;

  void write(const Member& member, std::size_t offset, std::size_t depth) {
    if (is_cut_) {
      return;
    }
    const Type type = member.type;
    if (offset >= limit_ || depth >= max_depth || ++visited_ > max_members) {
      out_ += indent(depth) + "...\n";
      is_cut_ = true;
      return;
    }
    close_records();
    const std::string_view bytes = bytes_.substr(offset, type->size);
    const Word number = scalar(member, bytes);
    if (depth > 0 && (member.bit_width > 0 ? number == 0 : is_zero(bytes))) {
      return;
    }
    append(out_, "{}{}({})", indent(depth), member.name.empty() ? "" : "." + member.name + " = ",
           type.name());
    if (type.is(TypeKind::record)) {
      write_members(type, offset, depth);
    } else if (type.is(TypeKind::array)) {
      write_elements(type, offset, depth);
    } else {
      append(out_, "{},\n", scalar_text(type, number, bytes));
    }
  }

  // Far enough right to clear the line that names the probe.
  static std::string indent(std::size_t depth) { return std::string(44 + depth, ' '); }

  // Closing braces wait for the next member, because DTrace puts its "..." before them.
  void close_records() { out_ += std::exchange(closers_, {}); }

  void write_members(Type record, std::size_t offset, std::size_t depth) {
    out_ += " {\n";
    for (const Member& member : record->members) {
      write(member, offset + member.offset, depth + 1);
    }
    closers_ += indent(depth) + (depth > 0 ? "},\n" : "}\n");
  }

  void write_elements(Type array, std::size_t offset, std::size_t depth) {
    out_ += " [\n";
    for (std::size_t i = 0; i < array->count && !is_cut_; ++i) {
      const std::size_t at = offset + (i * array->element->size);
      if (array->element.name() == "char" && at < bytes_.size() && bytes_[at] == '\0') {
        break;
      }
      write({"", array->element}, at, depth + 1);
    }
    close_records();
    out_ += indent(depth) + "],\n";
  }

  static Word scalar(const Member& member, std::string_view bytes) {
    std::uint64_t unit = 0;
    std::memcpy(&unit, bytes.data(), std::min(bytes.size(), sizeof(unit)));
    const std::size_t bits = member.bit_width > 0 ? member.bit_width : member.type->size * 8;
    return bits == 0
               ? 0
               : extend(static_cast<Word>(unit >> member.bit_offset), bits, member.type->is_signed);
  }

  static std::string scalar_text(Type type, Word number, std::string_view bytes) {
    if (type.is_string()) {
      return fmt::format("\"{}\"", bytes.substr(0, bytes.find('\0')));
    }
    if (type.is_real() && type->size <= sizeof(double)) {
      return real_text(type->size == sizeof(float)
                           ? std::bit_cast<float>(static_cast<std::int32_t>(number))
                           : real_of(number));
    }
    if (!type.is_integer()) {
      return fmt::format("{:#x}", static_cast<std::uint64_t>(number));
    }
    for (const auto& [name, value] : type->enumerators) {
      if (value == number) {
        return name;
      }
    }
    if (type.name() == "char") {
      return fmt::format("'{}'", static_cast<char>(number));
    }
    return type->is_signed ? fmt::to_string(number)
                           : fmt::to_string(static_cast<std::uint64_t>(number));
  }

  std::string& out_;
  std::string_view bytes_;
  std::size_t limit_;
  std::string closers_;
  std::size_t visited_ = 0;
  bool is_cut_ = false;
};

}  // namespace

void append_traced(std::string& out, Type type, Word word, const StringPool& strings,
                   const Options& options) {
  type = type.shown_for(word);
  if (type.is_composite()) {
    append_hex_dump(out, strings[word]);
  } else if (type.is_stack()) {
    append_stack(out, strings[word], options.stack_indent);
  } else if (type.is_symbol()) {
    append_column(out, strings[word], 50);
  } else if (type.is_string() && options.raw_bytes) {
    std::string buffer(strings[word]);
    buffer.resize(std::max(type->size, buffer.size()) + 1);
    append_hex_dump(out, buffer);
  } else if (options.raw_bytes) {
    append_hex_dump(
        out, {reinterpret_cast<const char*>(&word), type.is_real() ? sizeof word : type->size});
  } else if (type.is_real()) {
    append(out, "{}{:>{}}", options.quiet ? "" : " ", real_text(real_of(word)),
           options.quiet ? 0 : column_width(type));
  } else if (type.is_string()) {
    append_column(out, strings[word], options.quiet ? 0 : 33);
  } else {
    const Word number = type.is(TypeKind::pointer) ? shown_address(word) : wrap_to(type, word);
    append(out, "{}{:>{}}", options.quiet ? "" : " ",
           type->is_signed ? fmt::to_string(number)
                           : fmt::to_string(static_cast<std::uint64_t>(number)),
           options.quiet ? 0 : column_width(type));
  }
}

void append_column(std::string& out, std::string_view text, std::size_t width) {
  out.append(width > 0 ? 2 : 0, ' ');
  out += text;
  out.append(width - std::min(width, text.size()), ' ');
}

void append_stack(std::string& out, std::string_view stack, std::size_t indent) {
  out += '\n';
  while (!stack.empty()) {
    out.append(indent, ' ');
    append_visible(out, take_frame(stack));
    out += '\n';
  }
}

void append_hex_dump(std::string& out, std::string_view bytes) {
  constexpr std::size_t line_bytes = 16;
  if (bytes.empty()) {
    return;
  }
  out += "\n             0  1  2  3  4  5  6  7  8  9  a  b  c  d  e  f  0123456789abcdef\n";
  for (std::size_t offset = 0; offset < bytes.size(); offset += line_bytes) {
    std::string digits;
    std::string text;
    for (const unsigned char byte : bytes.substr(offset, line_bytes)) {
      append(digits, " {:02x}", byte);
      text += byte < ' ' || byte > '~' ? '.' : static_cast<char>(byte);
    }
    append(out, "{:10x}:{:<48}  {}\n", offset, digits, text);
  }
}

void append_object(std::string& out, Type type, Word address, std::string_view bytes,
                   std::size_t limit) {
  append(out, "{:#x} = *\n", static_cast<std::uint64_t>(address));
  ObjectWriter(out, bytes, limit).write_whole(type);
}

}  // namespace dtq
