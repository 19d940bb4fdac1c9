// Writes JSON through RapidJSON, as in:
//
//   Json(out).line({{"type", "print"}, {"values", values}, {"line", line, line > 0}});
#pragma once

// Its stack adds to a null pointer before it first allocates.
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#include <rapidjson/writer.h>
#pragma clang attribute pop

#include <fmt/format.h>

#include <concepts>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

namespace dtq {

// "NaN", "Infinity" or "-Infinity", for which JSON has no number.
std::string_view name_of_non_finite(double real);

class Json {
 public:
  // Refers to anything that write() takes, for the length of a call.
  class Any {
   public:
    template <typename Type>
    Any(const Type& value)
        : value_(static_cast<const void*>(&value)), write_([](Json& json, const void* held) {
            json.write(*static_cast<const Type*>(held));
          }) {}

   private:
    friend Json;
    const void* value_;
    void (*write_)(Json&, const void*);
  };

  struct Member {
    std::string_view name;
    Any value;
    bool is_present = true;
  };
  using Members = std::initializer_list<Member>;

  // A string, or for bytes that are not UTF-8 an object that keeps them all: {"hex":"61ff"}. In a
  // plain string such a byte becomes U+FFFD.
  struct Bytes {
    std::string_view bytes;
  };
  // A value that is JSON already.
  struct Raw {
    std::string_view text;
  };

  // Appends to `out`.
  explicit Json(std::string& out) : stream_{out} {}

  void begin(Members members = {});
  void add(Members members);
  // Members that another Json has written, without their braces.
  void splice(std::string_view members);
  void end() { writer_.EndObject(); }
  void object(Members members);
  // An object of JSON Lines. Another can follow.
  void line(Members members);
  void end_line();
  void tuple(std::initializer_list<Any> items);

  // An array, as a value. `write_item` writes one value for each item, or nothing.
  auto each(auto& items, auto write_item) {
    return [this, &items, write_item] {
      writer_.StartArray();
      for (auto& item : items) {
        write_item(item);
      }
      writer_.EndArray();
    };
  }

  // Besides these it takes numbers, strings, ranges, a function that writes one value, and a type
  // with write_json() as its member or beside it.
  void write(Any value) { value.write_(*this, value.value_); }
  void write(Bytes value);
  void write(Raw value);
  template <typename Type>
  void write(const std::optional<Type>& value) {
    value ? write(*value) : void(writer_.Null());
  }
  template <typename Type>
  void write(const Type& value) {
    if constexpr (std::same_as<Type, bool>) {
      writer_.Bool(value);
    } else if constexpr (std::floating_point<Type>) {
      write_real(value);
    } else if constexpr (std::same_as<Type, __int128>) {
      write(Raw{fmt::to_string(value)});
    } else if constexpr (std::signed_integral<Type>) {
      writer_.Int64(value);
    } else if constexpr (std::unsigned_integral<Type>) {
      writer_.Uint64(value);
    } else if constexpr (std::convertible_to<const Type&, std::string_view>) {
      write_string(value);
    } else if constexpr (std::ranges::range<Type>) {
      each(value, [&](const auto& item) { write(item); })();
    } else if constexpr (std::invocable<const Type&>) {
      value();
    } else if constexpr (requires { value.write_json(*this); }) {
      value.write_json(*this);
    } else {
      write_json(*this, value);
    }
  }

  // Of all that `out` holds.
  std::size_t size() const { return stream_.out.size(); }

 private:
  // NOLINTBEGIN(readability-identifier-naming): the names are RapidJSON's
  struct Stream {
    using Ch = char;
    void Put(char byte) const { out += byte; }
    void Flush() const {}
    std::string& out;
  };
  // NOLINTEND(readability-identifier-naming)

  // Writes only the comma or the colon that is due, and counts the value that the caller adds.
  void begin_value() { writer_.RawValue("", 0, rapidjson::kStringType); }
  void write_string(std::string_view text);
  // A number that reads back exactly, or else "NaN", "Infinity" or "-Infinity" as a string.
  void write_real(double real);

  Stream stream_;
  rapidjson::Writer<Stream> writer_{stream_};
};

}  // namespace dtq
