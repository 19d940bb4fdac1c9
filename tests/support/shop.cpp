#include "tests/support/shop.h"

#include <fmt/core.h>

#include "tests/support/files.h"

namespace dtq::test {

Shop::Shop() : Stage({"shop", "shop_scopes", "libshop_plugin.so", "libshop_static.so", "forbid"}) {
  write("libdtq-probe.so.1", read_file(built_path("runtime/inprocess/probe/libdtq-probe.so.1")));
}

Outcome Shop::trace(std::string_view script, std::string_view command,
                    std::string_view flags) const {
  Outcome outcome = run_unprivileged(
      fmt::format("exec dtq {} -qn {} -c {}", flags, shell_quoted(script), shell_quoted(command)));
  if (outcome.out.ends_with('\n')) {
    outcome.out.pop_back();
  }
  return outcome;
}

}  // namespace dtq::test
