// Exits with the number of arguments that were evaluated.
#define DTQ_NPROBE
#include <dtq/probe.h>

int main(int count, char** words) {
  int evaluations = 0;
  DTQ_PROBE(shop, order, "id", count + ++evaluations, "item", words[0]);
  DTQ_PROBE_KEYWORDS(shop, refund, "sales");
  return evaluations + DTQ_PROBE_ENABLED(shop, order);
}
