#pragma once

#include <fmt/format.h>

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/base/file_descriptor.h"

namespace dtq {

// The reader of the output has gone, as `head` does once it has enough. That is no failure.
class OutputClosed : public std::exception {
 public:
  const char* what() const noexcept override { return "the reader of the output has gone"; }
};

class Draft;

// Where results go. Nothing is written before flush(), which throws Error or OutputClosed.
//
// On a terminal, control characters other than newline and tab are shown as escapes, since they may
// come from a trace. Only those in the script's own text get through.
class OutputFile {
 public:
  // Appends to the file, or writes to standard output if the path is empty.
  explicit OutputFile(std::string path);

  // For a document, of which a file holds one. A file that has content keeps it until commit().
  static OutputFile replacing(const std::string& path);
  void commit();
  // In place of that, leaves the document beside the file, and says where for the user.
  std::optional<std::string> set_aside();

  // `name` is for messages.
  OutputFile(FileDescriptor file, std::string name);

  // Writes to no file: `receiver` gets the text, unless it is empty.
  explicit OutputFile(std::function<void(std::string_view)> receiver);
  static OutputFile nowhere() { return OutputFile(std::function<void(std::string_view)>()); }

  std::string& text() { return text_; }
  // Says that the text from `begin` to its present end is the script's own.
  void mark_as_own(std::size_t begin) {
    if (is_terminal_) {
      own_ranges_.emplace_back(begin, text_.size());
    }
  }
  // The same, if that text shows `value` and the script has such a literal.
  void mark_if_literal(std::size_t begin, std::string_view value);
  // They outlive the last mark.
  void set_literals(std::span<const std::string> literals) { literals_ = literals; }

  // `listener` is told of what is about to be written.
  void watch(std::function<void(std::string_view)> listener) { listener_ = std::move(listener); }

  void flush();
  void flush_if_large() {
    if (text_.size() >= std::size_t{64} << 10) {
      flush();
    }
  }

  // The files that the run reads.
  void protect(std::vector<std::string> inputs) { inputs_ = std::move(inputs); }
  // Sends what follows to another file, which it empties unless that is protected; "" returns to
  // the first one.
  void redirect(const std::string& path);
  // Empties the file, if it is one.
  void truncate();
  // Whether the last line has been begun and not ended.
  bool is_within_line() const { return text_.empty() ? was_within_line_ : text_.back() != '\n'; }
  bool goes_nowhere() const { return !has_file_ && !redirected_ && !listener_; }
  const std::string& name() const { return original_name_; }
  // -1 if there is no file.
  int descriptor() const { return (redirected_ ? redirected_ : original_).get(); }

 private:
  void inspect();
  void escape();

  std::string original_name_;
  std::string redirected_name_;
  FileDescriptor original_;
  FileDescriptor redirected_;
  std::shared_ptr<Draft> draft_;
  std::vector<std::string> inputs_;
  std::string text_;
  // At the last flush.
  bool was_within_line_ = false;
  bool is_terminal_ = false;
  std::vector<std::pair<std::size_t, std::size_t>> own_ranges_;
  std::span<const std::string> literals_;
  std::function<void(std::string_view)> listener_;
  bool has_file_ = true;
};

template <typename... Values>
void append(std::string& text, fmt::format_string<Values...> format, Values&&... values) {
  fmt::format_to(std::back_inserter(text), format, std::forward<Values>(values)...);
}

}  // namespace dtq
