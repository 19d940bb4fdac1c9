// library_client FILE SCRIPT: runs the script through the shared library, and prints the rows of
// its aggregations, each of which has one string for a key.
#include <dtq/dtq.h>

#include <iostream>

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): any failure may end it
  if (argc != 3) {
    return 2;
  }
  dtq::Query query(dtq::Events::files({argv[1]}));
  query.compile({argv[2]});
  for (const dtq::AggregationResult& aggregation : query.run().aggregations) {
    for (const dtq::AggregationResult::Row& row : aggregation.rows) {
      std::cout << std::get<std::string>(row.keys[0]) << ' ' << row.value << '\n';
    }
  }
  return 0;
}
