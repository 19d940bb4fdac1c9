#include "runtime/trace/model/notice.h"

namespace dtq {

Notice Notice::about(std::string_view input) const {
  Notice notice = *this;
  notice.wording.insert(0, "{}: ");
  notice.figures.emplace(notice.figures.begin(), input);
  return notice;
}

// A wording can come from a file, so it is not given to fmt.
std::string describe(const Notice& notice) {
  std::string text;
  std::string_view rest = notice.wording;
  for (const std::string& figure : notice.figures) {
    const std::size_t place = rest.find("{}");
    if (place == std::string_view::npos) {
      break;
    }
    text.append(rest.substr(0, place)).append(figure);
    rest.remove_prefix(place + 2);
  }
  return text.append(rest);
}

}  // namespace dtq
