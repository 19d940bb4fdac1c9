#include "runtime/base/input/input.h"

#include <doctest/doctest.h>

#include <cstdio>

#include "runtime/base/error.h"
#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/property.h"

namespace dtq::test {
namespace {

struct Content {
  std::string bytes;
  std::optional<std::string> damage;
};

Content read_all(std::string_view file_content) {
  const TemporaryFolder folder;
  const StopRequest stop;
  Input input(folder.write("input", file_content), stop);
  Content content;
  while (input.fill(1)) {
    content.bytes += input.window();
    input.consume(input.window().size());
  }
  content.damage = input.damage();
  return content;
}

std::string numbered_lines(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    text += "line " + std::to_string(i * 7919L) + "\n";
  }
  return text;
}

TEST_CASE("input: compression is undone, over several members too") {
  check_property(20, [] {
    const std::string first = numbered_lines(*rc::gen::inRange(1, 30'000));
    const std::string second = numbered_lines(*rc::gen::inRange(0, 100));
    for (const auto pack : {gzip, zstd}) {
      const Content content = read_all(pack(first) + pack(second));
      RC_ASSERT(content.bytes == first + second);
      RC_ASSERT(!content.damage);
    }
  });
}

TEST_CASE("input: cut-off compressed data gives its readable part and says so") {
  const std::string text = numbered_lines(100'000);
  for (const auto pack : {gzip, zstd}) {
    const std::string packed = pack(text);
    const Content content = read_all(packed.substr(0, packed.size() / 2));
    CHECK(content.bytes.size() > text.size() / 3);
    CHECK(text.starts_with(content.bytes));
    CHECK(content.damage.value_or("").ends_with("is cut off"));
  }
}

TEST_CASE("input: xz, bzip2 and lz4 are undone too, and a cut in them is told") {
  const TemporaryFolder folder;
  const std::string text = numbered_lines(200'000);
  folder.write("text", text);
  for (const std::string program : {"xz -1", "bzip2 -1", "lz4 -B4"}) {
    CAPTURE(program);
    const std::string packed = run(program + " <text", folder.path()).out;
    const Content whole = read_all(packed + packed);
    CHECK((whole.bytes == text + text));
    CHECK(!whole.damage);
    const Content cut = read_all(packed.substr(0, packed.size() / 2));
    CHECK(cut.bytes.size() > text.size() / 3);
    CHECK(text.starts_with(cut.bytes));
    CHECK(cut.damage);
    for (const std::string& damaged : {packed.substr(0, packed.size() - 2), packed + packed[0]}) {
      const Content all = read_all(damaged);
      CHECK((all.bytes == text));
      CHECK(all.damage);
    }
    CHECK(read_all(run(program + " </dev/null").out).bytes == "");
  }
}

TEST_CASE("input: UTF-16 and byte-order marks become plain UTF-8") {
  using namespace std::string_literals;
  CHECK(read_all("\xef\xbb\xbfhi\n").bytes == "hi\n");
  CHECK(read_all("\xff\xfeh\0\xe9\0\x3d\xd8\x00\xde"s).bytes == "h\u00e9\U0001f600");
  CHECK(read_all(gzip("\xfe\xff\0h\0i\x20\xac"s)).bytes == "hi\u20ac");
  CHECK(read_all("\xff\xfe\x3d\xd8i\0"s).bytes == "\ufffdi");
}

TEST_CASE("input: compressed content can be read at any offset") {
  const TemporaryFolder folder;
  const StopRequest stop;
  const std::string text = numbered_lines(50'000);
  Input input(folder.write("input", zstd(text)), stop);
  CHECK(input.read_at(text.size() - 5, 100) == text.substr(text.size() - 5));
  REQUIRE(input.skip(300'000));
  REQUIRE(input.fill(10));
  CHECK(input.offset() == 300'000);
  CHECK(input.window().substr(0, 10) == text.substr(300'000, 10));
}

std::string rest_of(Input& input) {
  std::string bytes;
  while (input.fill(1)) {
    bytes += input.window();
    input.consume(input.window().size());
  }
  return bytes;
}

void check_rewinding(Input input, const std::string& text) {
  REQUIRE(input.skip(1000));
  input.mark();
  REQUIRE(input.skip(text.size() / 2));
  input.rewind();
  CHECK(rest_of(input) == text.substr(1000));
  input.rewind();
  input.unmark();
  CHECK(input.offset() == 1000);
  CHECK(rest_of(input) == text.substr(1000));
}

TEST_CASE("input: reading ahead comes back, in a file and in a pipe") {
  const TemporaryFolder folder;
  const StopRequest stop;
  const std::string text = numbered_lines(300'000);
  for (const std::string& content : {text, zstd(text)}) {
    const std::string path = folder.write("input", content);
    check_rewinding(Input(path, stop), text);
    const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(("cat " + path).c_str(), "r"), pclose);
    check_rewinding(Input("/dev/fd/" + std::to_string(fileno(pipe.get())), stop), text);
  }
}

TEST_CASE("input: content that unpacks without measure is refused") {
  const std::string frame = zstd(std::string(1 << 20, 'x'));
  std::string bomb;
  for (int i = 0; i < 300; ++i) {
    bomb += frame;
  }
  const TemporaryFolder folder;
  const StopRequest stop;
  Input input(folder.write("input", bomb), stop);
  CHECK(input.skip(Input::always_unpacked));
  CHECK_THROWS_WITH_AS(input.skip(1 << 20), doctest::Contains("over 500 times"), Error);
}

}  // namespace
}  // namespace dtq::test
