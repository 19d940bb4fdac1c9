#include "compiler/check/checker.h"

namespace dtq {

void Checker::add_cells(Expressions /*arguments*/, Nodes& /*words*/, Action& /*action*/) {}

}  // namespace dtq
