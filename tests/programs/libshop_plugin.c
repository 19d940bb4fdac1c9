// For `shop` to load and unload.
#include <dtq/probe.h>

void wrap(long id) {
  DTQ_PROBE(gifts, wrapped, "id", id, "paper", "red");
}
