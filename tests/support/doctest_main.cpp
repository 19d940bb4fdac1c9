#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "tests/support/skip.h"

namespace dtq::test {
namespace {

// A test of which any part was skipped does not count as passed.
class Reporter : public doctest::ConsoleReporter {
 public:
  explicit Reporter(const doctest::ContextOptions& options) : ConsoleReporter(options) {
    current = this;
  }

  void skip(std::string_view reason) {
    is_skipping_ = true;
    s << "skipped: " << tc->m_name;
    for (const doctest::SubcaseSignature& subcase : subcasesStack) {
      s << " / " << subcase.m_name;
    }
    s << ": " << reason << "\n";
  }

  void test_case_end(const doctest::CurrentTestCaseStats& stats) override {
    skipped_ += std::exchange(is_skipping_, false) && stats.testCaseSuccess ? 1 : 0;
    ConsoleReporter::test_case_end(stats);
  }

  void test_run_end(const doctest::TestRunStats& stats) override {
    doctest::TestRunStats counted = stats;
    counted.numTestCasesPassingFilters -= skipped_;
    ConsoleReporter::test_run_end(counted);
  }

  static inline Reporter* current = nullptr;

 private:
  bool is_skipping_ = false;
  unsigned skipped_ = 0;
};

}  // namespace

void count_as_skipped(std::string_view reason) {
  Reporter::current->skip(reason);
}

}  // namespace dtq::test

int main(int argc, char** argv) {
  doctest::registerReporter<dtq::test::Reporter>("dtq", 0, true);
  doctest::Context context(argc, argv);
  context.addFilter("reporters", "dtq");
  return context.run();
}
