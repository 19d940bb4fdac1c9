#include <doctest/doctest.h>
#include <fmt/core.h>

#include <string>

#include "runtime/abi/stack_text.h"
#include "runtime/trace/symbols/elf_file.h"
#include "runtime/trace/symbols/symbolizer.h"
#include "tests/support/files.h"
#include "tests/support/live.h"

namespace dtq::test {
namespace {

using namespace symbols;

// tests/programs/lines/inlined.cpp, as ./app.
struct Compiled {
  static constexpr std::uint64_t base = 0x5000'0000;

  // `after` changes the program, or puts its parts elsewhere.
  void build(std::string_view compiler, std::string_view after = "true") {
    folder.write("inlined.cpp", read_file(source_path("tests/programs/lines/inlined.cpp")));
    const Outcome outcome =
        run(fmt::format("{} -O2 -fPIE -pie -Wl,--build-id -fdebug-prefix-map=$(pwd)=/src "
                        "inlined.cpp -o app && {{ {}; }} >&2 && ./app",
                        compiler, after),
            folder.path());
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    returned_to = base + std::stoull(outcome.out);
    const std::string path = folder.path() / "app";
    symbolizer.show_lines(shows_lines);
    symbolizer.map(1, 0, {base, 1 << 20, 0, path, ElfFile::open(path)->build_id()});
  }

  std::string frames() { return std::string(symbolizer.user_callers(1, 0, {&returned_to, 1})); }

  TemporaryFolder folder;
  TraceReport report;
  Symbolizer symbolizer{Processes::recorded, report};
  bool shows_lines = true;
  std::uint64_t returned_to = 0;
};

constexpr std::string_view split =
    "objcopy --only-keep-debug app app.debug && "
    "objcopy --strip-all --add-gnu-debuglink=app.debug app";

// dwz moves only what several files have.
constexpr std::string_view share = "cp app twin && dwz -m shared.debug app twin && rm twin";

TEST_CASE_FIXTURE(Compiled, "lines: a return address has its call's line, and inlined callers") {
  std::string compiler = "g++ -g";
  std::string after = "true";
  SUBCASE("gcc, DWARF 5") {
    compiler = "g++ -gdwarf-5";
  }
  SUBCASE("gcc, DWARF 4, compressed") {
    compiler = "g++ -gdwarf-4 -gz";
  }
  SUBCASE("gcc, optimised when linked") {
    compiler = "g++ -g -flto";
  }
  SUBCASE("clang, DWARF 5, compressed") {
    compiler = "clang++ -gdwarf-5 -gz";
  }
  SUBCASE("clang, DWARF 4") {
    compiler = "clang++ -gdwarf-4";
  }
  SUBCASE("a separate file") {
    after = split;
  }
  SUBCASE("dwz") {
    SKIP_IF(obstacle_unless("command -v dwz"));
    after = fmt::format("{} && {}", share, split);
  }
  SKIP_IF(obstacle_unless("command -v " + compiler.substr(0, compiler.find(' '))));
  build(compiler, after);
  CHECK(frames() ==
        "app`shop::charge(int) [inlined] at /src/inlined.cpp:19\n"
        "app`shop::Cart::check_out(int) const [inlined] at /src/inlined.cpp:25\n"
        "app`main at /src/inlined.cpp:35\n");
  // Anything else is taken for the address of an instruction.
  const Symbol next = symbolizer.user_symbol(1, 0, returned_to);
  CHECK(next.function == "main");
  CHECK(next.location == "/src/inlined.cpp:20");
  CHECK(report.notices().empty());
}

TEST_CASE_FIXTURE(Compiled, "lines: without them a frame has its offset") {
  std::string notice = "lines-missing";
  SUBCASE("not asked for") {
    shows_lines = false;
    notice = "";
    build("g++ -g");
  }
  SUBCASE("not compiled in") {
    build("g++");
  }
  SUBCASE("what dwz moved is missing") {
    SKIP_IF(obstacle_unless("command -v dwz"));
    build("g++ -g", fmt::format("{} && cp app shared.debug", share));
  }
  const std::string text = frames();
  CHECK(text.starts_with("app`main+0x"));
  CHECK(text.find('\n') == text.size() - 1);
  CHECK((report.notices().empty() ? "" : report.notices()[0].code) == notice);
}

TEST_CASE_FIXTURE(Compiled, "lines: damaged DWARF does no harm") {
  build("g++ -g");
  const std::string whole = read_file(folder.path() / "app");
  const std::optional<ElfFile> file = ElfFile::open(folder.path() / "app");
  for (const char* section : {".debug_info", ".debug_abbrev", ".debug_line", ".debug_rnglists"}) {
    const std::string_view bytes = file->section_bytes(section);
    REQUIRE(!bytes.empty());
    for (std::size_t i = 0; i < bytes.size(); i += 7) {
      std::string damaged = whole;
      char& byte = damaged[whole.find(bytes) + i];
      byte = static_cast<char>(byte ^ (1 + (i % 255)));
      Symbolizer fresh(Processes::recorded, report);
      fresh.show_lines(true);
      fresh.map(1, 0, {base, 1 << 20, 0, folder.write("damaged", damaged), file->build_id()});
      CHECK(fresh.user_callers(1, 0, {&returned_to, 1}).find("damaged`main") != std::string::npos);
    }
  }
}

TEST_CASE_FIXTURE(Compiled, "symbols: a stripped file is named by its MiniDebugInfo") {
  SKIP_IF(obstacle_unless("g++ --version"));
  shows_lines = false;
  std::string pack = "xz <mini";
  std::string name = "app`main+0x";
  SUBCASE("whole") {}
  SUBCASE("cut off") {
    pack += " | head -c 200";
    name = "app`0x";
  }
  build("g++ -g", fmt::format("objcopy --only-keep-debug app mini && strip -g mini && strip app && "
                              "{} >packed && objcopy --add-section .gnu_debugdata=packed app",
                              pack));
  CHECK(frames().starts_with(name));
}

TEST_CASE("lines: a frame is taken apart") {
  const std::string_view frame = "a.out`f(int) [inlined] at /work at home/c:d.cpp:12";
  const FrameParts parts = FrameParts::of(frame);
  CHECK(parts.name == "a.out`f(int)");
  CHECK(parts.is_inlined);
  CHECK(parts.file() == "/work at home/c:d.cpp");
  CHECK(parts.line() == "12");
  CHECK(parts.text() == frame);
  for (const std::string_view plain :
       {"a.out`main+0x12", "[jit]`JS:*f /a.js:1:20", "look at me`f:1", "sleep at 12:30", ""}) {
    CHECK(FrameParts::of(plain).name == plain);
  }
}

}  // namespace
}  // namespace dtq::test
