// Assertions and doubts in a file of --partial. Taking throws Malformed.
#pragma once

#include <dtq/results.h>

#include <string>
#include <vector>

#include "runtime/trace/formats/recording/bytes.h"

namespace dtq::parts {

void put_assertions(std::string& out, const std::vector<Assertion>& assertions);
std::vector<Assertion> take_assertions(recording::ByteReader& in);

void put_doubts(std::string& out, const std::vector<Doubt>& doubts);
std::vector<Doubt> take_doubts(recording::ByteReader& in, std::uint32_t version);

}  // namespace dtq::parts
