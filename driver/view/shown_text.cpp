#include "driver/view/shown_text.h"

#include "runtime/base/output/visible_text.h"

namespace dtq::view {

void cut_short(std::string& text, std::size_t limit, std::size_t begin) {
  std::size_t end = begin + limit;
  if (text.size() <= end) {
    return;
  }
  while (end > begin && (static_cast<unsigned char>(text[end]) & 0xc0) == 0x80) {
    --end;
  }
  text.resize(end);
  text += "…";
}

std::string shown_name(std::string_view name) {
  constexpr std::size_t limit = 300;
  std::string text = visible(name.substr(0, 2 * limit));
  cut_short(text, limit);
  return text;
}

}  // namespace dtq::view
