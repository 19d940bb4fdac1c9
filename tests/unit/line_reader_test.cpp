#include "runtime/base/input/line_reader.h"

#include <doctest/doctest.h>

#include "tests/support/files.h"
#include "tests/support/property.h"

namespace dtq::test {
namespace {

TEST_CASE("lines come back as they were written, wherever reads end") {
  const TemporaryFolder folder;
  check_property(100, [&] {
    const auto texts = *rc::gen::container<std::vector<std::string>>(
        rc::gen::container<std::string>(rc::gen::inRange('a', 'z')));
    std::string content = "#\n";
    for (const std::string& text : texts) {
      content += text + *rc::gen::element("\n", "\r\n");
    }
    const StopRequest stop;
    Input input(folder.write("text", content + "last"), stop);
    input.set_read_size(*rc::gen::inRange(1, 100));
    LineReader reader(input);
    Line line;
    reader.next(line);
    for (const std::string& text : texts) {
      RC_ASSERT(reader.next(line) == ReadStatus::ready);
      RC_ASSERT(line.text == text && line.is_terminated);
    }
    RC_ASSERT(reader.next(line) == ReadStatus::ready);
    RC_ASSERT(line.text == "last" && !line.is_terminated && line.number == texts.size() + 2);
    RC_ASSERT(reader.next(line) == ReadStatus::ended);
  });
}

TEST_CASE("a line past the limit is flagged, and the next is read") {
  const TemporaryFolder folder;
  const StopRequest stop;
  const std::string longest(LineReader::max_length, 'x');
  Input input(folder.write("text", longest + "\n" + longest + longest + "\nnext\n"), stop);
  LineReader reader(input);
  Line line;
  reader.next(line);
  CHECK(line.text.size() == longest.size());
  reader.next(line);
  CHECK(line.is_too_long);
  reader.next(line);
  CHECK(line.text == "next");
  CHECK(line.number == 3);
}

}  // namespace
}  // namespace dtq::test
