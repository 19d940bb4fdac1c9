#include "driver/formats/xml_text.h"

#include <boost/algorithm/string/replace.hpp>

#include <utility>

#include "runtime/base/output/visible_text.h"

namespace dtq {

// XML 1.0 has no way at all to write control characters, U+FFFE or U+FFFF.
std::string xml_text(std::string_view text) {
  std::string safe = visible(text);
  for (const auto& [from, to] : {std::pair<std::string_view, std::string_view>{"&", "&amp;"},
                                 {"<", "&lt;"},
                                 {">", "&gt;"},
                                 {"\"", "&quot;"},
                                 {"\xef\xbf\xbe", R"(\xef\xbf\xbe)"},
                                 {"\xef\xbf\xbf", R"(\xef\xbf\xbf)"}}) {
    boost::replace_all(safe, from, to);
  }
  return safe;
}

}  // namespace dtq
