#pragma once

#include <fmt/format.h>

#include <exception>
#include <string>
#include <utility>

#include "runtime/input/file_descriptor.h"

namespace dtq {

// The reader of the output has gone, as `head` does once it has enough. That is no failure.
class OutputClosed : public std::exception {};

// Where results go. Nothing is written before flush(), which throws Error or OutputClosed.
class OutputFile {
 public:
  // Appends to the file, or writes to standard output if the path is empty.
  explicit OutputFile(std::string path);

  std::string& text() { return text_; }
  void flush();
  void flush_if_large() {
    if (text_.size() >= std::size_t{64} << 10) {
      flush();
    }
  }

  // Sends what follows to another file, which it empties; "" returns to the first one.
  void redirect(const std::string& path);
  // Empties the file, if it is one.
  void truncate();
  int descriptor() const { return (redirected_ ? redirected_ : original_).get(); }

 private:
  std::string original_name_;
  std::string redirected_name_;
  FileDescriptor original_;
  FileDescriptor redirected_;
  std::string text_;
};

template <typename... Values>
void append(std::string& text, fmt::format_string<Values...> format, Values&&... values) {
  fmt::format_to(std::back_inserter(text), format, std::forward<Values>(values)...);
}

}  // namespace dtq
