// The C++ forms of <dtq/probe.h>.
#include <dtq/probe.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace {

enum class Till : std::int8_t { closed = -2 };

template <typename Number>
void pay(Number amount) {
  DTQ_PROBE_SCOPE_KEYWORDS(shop, pay, "sales", "amount", amount);
  if (amount < 0) {
    throw std::invalid_argument("amount");
  }
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): only for lack of memory
  const std::string name(40, 'n');
  DTQ_PROBE_SCOPE(shop, visit, "name", name, "part", std::string_view("basket").substr(0, 3),
                  "temporary", (name + "!").c_str(), "till", Till::closed, "is_new", true);
  pay(5);
  try {
    pay(-1L);
  } catch (const std::invalid_argument&) {
    DTQ_PROBE(shop, refused);
  }
}
