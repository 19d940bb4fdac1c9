// Frames that a profile names itself, as the text of a stack; see runtime/abi/symbol.h.
#pragma once

#include <string>
#include <string_view>

namespace dtq::profiles {

// What goes before the functions of a file or a URL: "app.js`". Empty for an empty path.
std::string module_prefix(std::string_view path);

// The text of one stack, from its innermost frame on.
class StackText {
 public:
  // A stack that would be longer ends in [unknown].
  static constexpr std::size_t max_size = std::size_t{4} << 20;

  // Unless `is_whole`, it takes only the innermost frame.
  void begin(bool is_whole) {
    text_.clear();
    is_whole_ = is_whole;
    is_done_ = false;
  }
  bool is_done() const { return is_done_; }

  // Both parts have been made visible().
  void add(std::string_view prefix, std::string_view function);
  // For a name as the file has it.
  void add_raw(std::string_view name);
  void add_unknown();

  // A stack without frames has the one frame [unknown], so that its samples show somewhere.
  std::string_view text() const;

 private:
  std::string text_;
  std::string visible_;
  bool is_whole_ = true;
  bool is_done_ = false;
};

}  // namespace dtq::profiles
