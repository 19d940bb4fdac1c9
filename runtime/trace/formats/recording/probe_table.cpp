#include "runtime/trace/formats/recording/probe_table.h"

#include <algorithm>
#include <array>
#include <utility>

namespace dtq::recording {
namespace {

constexpr std::uint64_t memory_flag = 1;
constexpr std::uint64_t sampled_flag = 1;
// By their number in the file.
constexpr std::array field_types = {FieldType::int64, FieldType::uint64, FieldType::string,
                                    FieldType::real};

void put_signature(std::string& out, const Signature& signature) {
  put_number(out, signature.has_memory ? memory_flag : 0);
  put_number(out, signature.argument_types.size());
  for (const std::string& type : signature.argument_types) {
    put_string(out, type);
  }
  put_number(out, signature.fields.size());
  for (const Field& field : signature.fields) {
    put_string(out, field.name);
    put_number(out, std::ranges::find(field_types, field.type) - field_types.begin());
  }
}

Signature take_signature(ByteReader& in) {
  Signature signature = {.has_memory = (in.number() & memory_flag) != 0};
  for (std::size_t left = in.count(); left > 0; --left) {
    signature.argument_types.emplace_back(in.string());
  }
  for (std::size_t left = in.count(); left > 0; --left) {
    const std::string_view name = in.string();
    // A field of a later release's type is left out, so a script that reads it is refused.
    if (const std::uint64_t type = in.number(); type < field_types.size()) {
      signature.fields.push_back({std::string(name), field_types[type]});
    }
  }
  return signature;
}

}  // namespace

void put_probe_name(std::string& out, const ProbeName& name) {
  for (const std::string* part : {&name.provider, &name.module, &name.function, &name.name}) {
    put_string(out, *part);
  }
}

ProbeName take_probe_name(ByteReader& in) {
  ProbeName name;
  for (std::string* part : {&name.provider, &name.module, &name.function, &name.name}) {
    *part = in.string();
  }
  return name;
}

std::string encode(const ProbeTable& table) {
  std::string out;
  put_number(out, table.signatures.size());
  for (const auto& [number, signature] : table.signatures) {
    put_number(out, number);
    put_signature(out, signature);
  }
  put_number(out, table.probes.size());
  for (const StoredProbe& probe : table.probes) {
    put_number(out, probe.id);
    put_probe_name(out, probe.name);
    put_number(out, probe.signature);
    put_number(out, probe.sample_rate ? sampled_flag : 0);
    put_number(out, probe.sample_rate.value_or(0));
  }
  return out;
}

ProbeTable decode_probe_table(std::string_view head) {
  ProbeTable table;
  ByteReader in(head);
  for (std::size_t left = in.count(); left > 0; --left) {
    const std::uint32_t number = in.small_number();
    table.signatures[number] = take_signature(in);
  }
  for (std::size_t left = in.count(); left > 0; --left) {
    StoredProbe probe = {in.small_number(), take_probe_name(in), in.small_number(), {}};
    const bool is_sampled = (in.number() & sampled_flag) != 0;
    const std::uint64_t rate = in.number();
    probe.sample_rate = is_sampled ? std::optional(rate) : std::nullopt;
    table.probes.push_back(std::move(probe));
  }
  return table;
}

}  // namespace dtq::recording
