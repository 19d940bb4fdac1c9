#include <doctest/doctest.h>
#include <sys/user.h>

#include <cstring>

#include "runtime/base/error.h"
#include "runtime/trace/live/command.h"
#include "runtime/trace/live/user/program_file.h"

namespace dtq::live {
namespace {

// The value of an operand with these registers, where the memory at 0x1000 holds 0x80 to 0x87.
std::optional<Word> value_of(std::string_view operand) {
  user_regs_struct registers = {};
#ifdef __aarch64__
  registers.regs[0] = 0x1122'3344'8566'f7f8;
  registers.regs[1] = 0xff0;
  registers.regs[12] = 2;
  registers.sp = 0x1010;
#else
  registers.rax = 0x1122'3344'8566'f7f8;
  registers.rsi = 0x90;
  registers.r9 = -3;
  registers.rbp = 0x1010;
  registers.rcx = 2;
  registers.rip = 0x900;
#endif
  std::vector<Word> words(1 + (sizeof registers / sizeof(Word)));
  std::memcpy(&words[1], &registers, sizeof registers);
  const Part memory = {memory_part, "\x80\x81\x82\x83\x84\x85\x86\x87", 0x1000};
  std::string bytes;
  encode(bytes, {}, words, {&memory, 1});
  const auto find_variable = [](std::string_view name) {
    return name == "total" ? std::optional<Word>(0x6fc) : std::nullopt;
  };
  const std::optional<user::Argument> argument =
      user::parse_arguments(operand, find_variable).at(0);
  return argument ? argument->value_in(Event(bytes.data())) : std::nullopt;
}

#ifdef __aarch64__
TEST_CASE("USDT: an operand gives its value, at its size and with its sign") {
  CHECK(value_of("8@x0") == 0x1122'3344'8566'f7f8);
  CHECK(value_of("4@x0") == 0x8566'f7f8);
  CHECK(value_of("-1@w0") == -8);
  CHECK(value_of("-4@-7") == -7);
  CHECK(value_of("8@xzr") == 0);
  CHECK(value_of("2@[sp, -16] 8@x0") == 0x8180);
  CHECK(value_of("-1@[x1, #0x10]") == -128);
  CHECK(value_of("1@[x1, x12, lsl 3]") == 0x80);
}

TEST_CASE("USDT: an operand that cannot be read has no value") {
  for (const char* operand : {"8f@d0", "8@v0", "8@x32", "4@[x0, #:lo12:total]", "4@[sp]", "4@[]"}) {
    CAPTURE(operand);
    CHECK(!value_of(operand));
  }
}
#else
TEST_CASE("USDT: an operand gives its value, at its size and with its sign") {
  CHECK(value_of("8@%rax") == 0x1122'3344'8566'f7f8);
  CHECK(value_of("4@%eax") == 0x8566'f7f8);
  CHECK(value_of("-4@%eax") == Word{static_cast<std::int32_t>(0x8566'f7f8)});
  CHECK(value_of("2@%ax") == 0xf7f8);
  CHECK(value_of("-1@%al") == -8);
  CHECK(value_of("1@%ah") == 0xf7);
  CHECK(value_of("1@%sil") == 0x90);
  CHECK(value_of("-4@%r9d") == -3);
  CHECK(value_of("1@%r9b") == 0xfd);
  CHECK(value_of("-4@$-7") == -7);
  CHECK(value_of("2@-16(%rbp)") == 0x8180);
  CHECK(value_of("-1@-0x20(%rbp,%rcx,8)") == -128);
  CHECK(value_of("1@-18(%rbp,%rcx)") == 0x80);
  CHECK(value_of("1@4+total(%rip)") == 0x80);
  CHECK(value_of("1@total+4(%rip)") == 0x80);
}

TEST_CASE("USDT: an operand that cannot be read has no value") {
  for (const char* operand :
       {"8f@%xmm0", "8@%xmm0", "8@%fs:8", "4@other(%rip)", "4@0x700(%rip)", "3@%eax", "4@(%rbp)",
        "4@total(%rbp)", "4@(,%rcx,4)", "4@", "@", "4@%r", "4@()"}) {
    CAPTURE(operand);
    CHECK(!value_of(operand));
  }
}
#endif

TEST_CASE("a function's probe has neither parameters nor a result") {
  for (const auto& [demangled, name] :
       {std::pair{"Log::emit(int, void (*)(char)) const", "Log::emit"},
        {"unsigned long ns::pick<int, long long>(int)", "ns::pick<int, long long>"},
        {"(anonymous namespace)::parse()", "(anonymous namespace)::parse"},
        {"operator new(unsigned long)", "operator new"},
        {"bool Set::operator< <int>(int)", "Set::operator< <int>"},
        {"Task::operator()()", "Task::operator()"},
        {"core::ptr::drop<(u8, u8)>::run", "core::ptr::drop<(u8, u8)>::run"}}) {
    CHECK(user::probe_function_of({.name = "_Z", .demangled_name = demangled}) == name);
  }
}

TEST_CASE("a command is split as a shell would split it") {
  using Words = std::vector<std::string>;
  CHECK(split_command("  a\tb\n") == Words{"a", "b"});
  CHECK(split_command(R"(a' 'b "" '\' "\"\$\n" c\ d \|)") ==
        Words{"a b", "", "\\", "\"$\\n", "c d", "|"});
  CHECK(split_command("echo $HOME *") == Words{"echo", "$HOME", "*"});
  for (const char* wrong : {"", " ", "a 'b", "a > b", "a; b"}) {
    CHECK_THROWS_AS(split_command(wrong), Error);
  }
}

}  // namespace
}  // namespace dtq::live
