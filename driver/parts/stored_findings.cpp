#include "driver/parts/stored_findings.h"

#include "driver/parts/partial_file.h"

namespace dtq::parts {
namespace {

using namespace recording;

void put_value(std::string& out, const Value& value) {
  put_number(out, value.index());
  if (const auto* number = std::get_if<std::int64_t>(&value)) {
    put_signed(out, *number);
  } else if (const auto* bits = std::get_if<std::uint64_t>(&value)) {
    put_number(out, *bits);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    put_string(out, *text);
  } else {
    put_strings(out, std::get<Stack>(value).frames);
  }
}

Value take_value(ByteReader& in) {
  switch (in.number_up_to(std::variant_size_v<Value> - 1)) {
    case 0:
      return in.signed_number();
    case 1:
      return in.number();
    case 2:
      return std::string(in.string());
    default:
      return Stack{take_strings(in)};
  }
}

void put_failure(std::string& out, const Failure& failure) {
  put_string(out, failure.message);
  put_number(out, failure.operands.size());
  for (const Failure::Operand& operand : failure.operands) {
    put_string(out, operand.expression);
    put_value(out, operand.value);
  }
  put_string(out, failure.first.probe);
  put_number(out, failure.first.time);
  put_signed(out, failure.first.pid);
  put_signed(out, failure.first.tid);
  put_string(out, failure.first.execname);
  put_number(out, failure.count);
}

Failure take_failure(ByteReader& in) {
  Failure failure;
  failure.message = in.string();
  for (std::size_t left = in.count(); left > 0; --left) {
    failure.operands.push_back({std::string(in.string()), take_value(in)});
  }
  failure.first = {std::string(in.string()), in.number(),
                   static_cast<std::int32_t>(in.signed_number()),
                   static_cast<std::int32_t>(in.signed_number()), std::string(in.string())};
  failure.count = in.number();
  return failure;
}

}  // namespace

void put_assertions(std::string& out, const std::vector<Assertion>& assertions) {
  put_number(out, assertions.size());
  for (const Assertion& assertion : assertions) {
    put_string(out, assertion.file);
    put_number(out, assertion.line);
    put_number(out, assertion.column);
    put_string(out, assertion.condition);
    put_number(out, assertion.check_count);
    put_number(out, assertion.failure_count);
    put_number(out, assertion.failures.size());
    for (const Failure& failure : assertion.failures) {
      put_failure(out, failure);
    }
  }
}

std::vector<Assertion> take_assertions(ByteReader& in) {
  std::vector<Assertion> assertions;
  for (std::size_t left = in.count(); left > 0; --left) {
    assertions.push_back({std::string(in.string()),
                          in.number(),
                          in.number(),
                          std::string(in.string()),
                          in.number(),
                          in.number(),
                          {}});
    for (std::size_t failures = in.count(); failures > 0; --failures) {
      assertions.back().failures.push_back(take_failure(in));
    }
  }
  return assertions;
}

void put_doubts(std::string& out, const std::vector<Doubt>& doubts) {
  put_number(out, doubts.size());
  for (const Doubt& doubt : doubts) {
    put_number(out, static_cast<std::uint64_t>(doubt.kind));
    put_string(out, doubt.text);
    put_number(out, doubt.is_limit ? 1 : 0);
  }
}

std::vector<Doubt> take_doubts(ByteReader& in, std::uint32_t version) {
  std::vector<Doubt> doubts;
  for (std::size_t left = in.count(); left > 0; --left) {
    const std::uint64_t kind = in.number_up_to(static_cast<std::uint64_t>(Doubt::Kind::stopped));
    doubts.push_back({static_cast<Doubt::Kind>(kind), std::string(in.string()),
                      version > 1 && in.number() != 0});
  }
  return doubts;
}

}  // namespace dtq::parts
