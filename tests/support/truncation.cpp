#include "tests/support/truncation.h"

#include <doctest/doctest.h>

#include "runtime/base/error.h"
#include "tests/support/files.h"

namespace dtq::test {

void read_every_prefix(std::string_view content, const std::vector<Field>& fields,
                       const std::function<void(std::size_t, const ReadTrace&)>& check) {
  const TemporaryFolder folder;
  const std::string path = folder.write("trace", content);
  for (std::size_t size = content.size() + 1; size-- > 0;) {
    CAPTURE(size);
    std::filesystem::resize_file(path, size);
    try {
      check(size, read_trace(path, {ProbeName()}, fields));
    } catch (const Error& error) {
      CHECK_MESSAGE(size < content.size(), std::string(error.what()));
    }
  }
}

}  // namespace dtq::test
