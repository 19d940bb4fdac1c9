// Exits with the number of arguments that were evaluated.
#define DTQ_NPROBE
#include <dtq/probe.h>

static int evaluations;

static int counted(int value) {
  ++evaluations;
  return value;
}

int main(int count, char** words) {
  DTQ_PROBE(shop, order, "id", counted(count), "item", words[0]);
  DTQ_PROBE_KEYWORDS(shop, refund, "sales");
  return evaluations + DTQ_PROBE_ENABLED(shop, order);
}
