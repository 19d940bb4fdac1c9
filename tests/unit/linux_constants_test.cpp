#include "runtime/trace/arch/linux_constants.h"

#include <doctest/doctest.h>

namespace dtq::test {
namespace {

TEST_CASE("a Linux constant has the value that a system call sees") {
  CHECK(find_linux_constant("ENOENT") == 2);
  CHECK(find_linux_constant("ERESTARTSYS") == 512);
  CHECK(find_linux_constant("EHWPOISON") == 133);
  CHECK(find_linux_constant("EWOULDBLOCK") == 11);
  CHECK(find_linux_constant("SIGKILL") == 9);
  CHECK(find_linux_constant("SIGIO") == 29);
  CHECK(find_linux_constant("O_RDONLY") == 0);
  CHECK(find_linux_constant("O_LARGEFILE").value_or(0) != 0);
  CHECK(find_linux_constant("AT_FDCWD") == -100);
  CHECK(find_linux_constant("FUTEX_WAKE_PRIVATE") == 129);
  CHECK(find_linux_constant("CLONE_IO") == 0x8000'0000);
  CHECK(find_linux_constant("AF_INET6") == 10);
}

TEST_CASE("a Linux constant has the value of the machine that was traced") {
  CHECK(find_linux_constant("O_DIRECTORY", "x86_64") == 0200000);
  CHECK(find_linux_constant("O_DIRECTORY", "aarch64") == 040000);
  CHECK(find_linux_constant("O_DIRECT", "aarch64") == 0200000);
  CHECK(find_linux_constant("O_DIRECT", "ppc64le") == 0400000);
  CHECK(find_linux_constant("O_CLOEXEC", "aarch64") == 02000000);
}

TEST_CASE("other names are no Linux constants") {
  CHECK_FALSE(find_linux_constant(""));
  CHECK_FALSE(find_linux_constant("enoent"));
  CHECK_FALSE(find_linux_constant("O_RDONLY|O_CLOEXEC"));
}

}  // namespace
}  // namespace dtq::test
