#include "runtime/base/output/json.h"

#include <doctest/doctest.h>

#include <vector>

namespace dtq {
namespace {

TEST_CASE("json: values nest, and a member can be left out") {
  std::string out;
  Json json(out);
  json.line({{"list", std::vector{-1, 2}},
             {"gone", 1, false},
             {"none", std::optional<int>()},
             {"mixed", [&] { json.tuple({true, 1.5, ~std::uint64_t{0}}); }}});
  json.begin({{"a", 1}});
  json.splice(R"("b":2,"c":3)");
  json.add({{"d", 4}});
  json.end();
  CHECK(out ==
        "{\"list\":[-1,2],\"none\":null,\"mixed\":[true,1.5,18446744073709551615]}\n"
        R"({"a":1,"b":2,"c":3,"d":4})");
}

TEST_CASE("json: a string has nothing that a terminal obeys, and bytes are kept") {
  std::string out;
  Json(out).tuple({"\"\\\n\x1b\x7f\u009bé\xff", Json::Bytes{"a\xff"}, Json::Bytes{"é"}});
  CHECK(out == "[\"\\\"\\\\\\n\\u001b\\u007f\\u009bé\ufffd\",{\"hex\":\"61ff\"},\"é\"]");
}

}  // namespace
}  // namespace dtq
