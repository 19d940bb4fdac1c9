// Runs a command, and fails if the median of its writes is tiny.
#include <dtq/dtq.h>

#include <iostream>

int main(int argc, char** argv) {
  try {
    dtq::Query query(dtq::Events::command({argv + 1, argv + argc}));
    query.compile({R"(
        syscall::write:entry { @median = percentile(arg2, 50); }
        END { assert(aggval(@median) >= 512, "the writes are tiny"); })"});
    const dtq::Result result = query.run();

    for (const dtq::AggregationResult::Row& row : result.find("median")->rows) {
      std::cout << "median write: " << row.value << " bytes\n";
    }
    for (const dtq::Doubt& doubt : result.doubts) {
      std::cerr << doubt.text << '\n';
    }
    return result.has_failures() || !result.doubts.empty() || result.command->has_failed() ? 1 : 0;
  } catch (const dtq::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
