#include "runtime/trace/formats/profiles/frames.h"

#include "runtime/abi/stack_text.h"
#include "runtime/base/output/visible_text.h"

namespace dtq::profiles {
namespace {

std::size_t start_of_last_part(std::string_view path) {
  return path.find_last_of("/\\") + 1;
}

}  // namespace

// Every package has a file called index.js or __init__.py, so such a one keeps its folder.
std::string module_prefix(std::string_view path) {
  path = path.substr(0, path.find_first_of("?#"));
  path = path.substr(0, path.find_last_not_of('/') + 1);
  std::size_t start = start_of_last_part(path);
  if (const std::string_view file = path.substr(start);
      start > 0 && (file.starts_with("index.") || file.starts_with("__init__."))) {
    start = start_of_last_part(path.substr(0, start - 1));
  }
  return path.empty() ? "" : visible(path.substr(start)) + '`';
}

void StackText::add(std::string_view prefix, std::string_view function) {
  if (is_done_) {
    return;
  }
  if (text_.size() + prefix.size() + function.size() > max_size) {
    text_ += unknown_frame;
    is_done_ = true;
    return;
  }
  text_.append(prefix).append(function).push_back('\n');
  is_done_ = !is_whole_;
}

void StackText::add_raw(std::string_view name) {
  visible_.clear();
  append_visible(visible_, name);
  add({}, visible_);
}

void StackText::add_unknown() {
  add({}, unknown_frame.substr(0, unknown_frame.size() - 1));
}

std::string_view StackText::text() const {
  return text_.empty() ? unknown_frame : text_;
}

}  // namespace dtq::profiles
