#include "runtime/trace/formats/recording/facts.h"

#include <utility>

#include "runtime/trace/formats/recording/bytes.h"
#include "runtime/trace/formats/recording/probe_table.h"

namespace dtq::recording {
namespace {

std::string numbers(std::initializer_list<Word> values) {
  std::string out;
  for (const Word value : values) {
    put_signed(out, value);
  }
  return out;
}

void apply_fact(Facts& facts, std::string_view name, std::string_view value) {
  ByteReader in(value);
  TraceInfo& info = facts.info;
  if (name == "source") {
    info.recorded_from = value;
  } else if (name == "architecture") {
    info.architecture = value;
  } else if (name == "backend") {
    info.backend = value;
  } else if (name == "timestamps") {
    info.has_timestamps = true;
  } else if (name == "wall-clock") {
    info.wall_clock_offset = in.signed_number();
  } else if (name == "target") {
    info.target_pid = static_cast<std::int32_t>(in.signed_number());
  } else if (name == "tracer") {
    info.tracer = {static_cast<std::int32_t>(in.signed_number()),
                   static_cast<std::int32_t>(in.signed_number()),
                   static_cast<std::uint32_t>(in.signed_number()),
                   static_cast<std::uint32_t>(in.signed_number())};
  } else if (name == "description") {
    facts.descriptions.push_back(take_probe_name(in));
  } else if (name == "growing") {
    facts.may_grow = true;
  } else if (name == "lines") {
    facts.has_lines = true;
  } else if (name == "advice") {
    const std::string missing(in.string());
    facts.advice[missing] = in.string();
  }
}

}  // namespace

std::string encode(const Facts& facts) {
  const TraceInfo& info = facts.info;
  std::vector<std::pair<std::string_view, std::string>> entries = {
      {"source", info.recorded_from.empty() ? info.format : info.recorded_from}};
  if (!info.architecture.empty()) {
    entries.emplace_back("architecture", info.architecture);
  }
  if (!info.backend.empty()) {
    entries.emplace_back("backend", info.backend);
  }
  if (info.has_timestamps) {
    entries.emplace_back("timestamps", "");
  }
  if (info.wall_clock_offset) {
    entries.emplace_back("wall-clock", numbers({*info.wall_clock_offset}));
  }
  if (info.target_pid) {
    entries.emplace_back("target", numbers({*info.target_pid}));
  }
  if (const std::optional<Tracer>& tracer = info.tracer) {
    entries.emplace_back("tracer", numbers({tracer->pid, tracer->ppid, tracer->uid, tracer->gid}));
  }
  if (facts.may_grow) {
    entries.emplace_back("growing", "");
  }
  if (facts.has_lines) {
    entries.emplace_back("lines", "");
  }
  for (const ProbeName& description : facts.descriptions) {
    put_probe_name(entries.emplace_back("description", "").second, description);
  }
  for (const auto& [missing, text] : facts.advice) {
    std::string& value = entries.emplace_back("advice", "").second;
    put_string(value, missing);
    put_string(value, text);
  }

  std::string out;
  put_number(out, entries.size());
  for (const auto& [name, value] : entries) {
    put_string(out, name);
    put_string(out, value);
  }
  return out;
}

Facts decode_facts(std::string_view head) {
  Facts facts = {.info = {.format = "dtq recording"}};
  ByteReader in(head);
  for (std::size_t left = in.count(); left > 0; --left) {
    const std::string_view name = in.string();
    apply_fact(facts, name, in.string());
  }
  return facts;
}

}  // namespace dtq::recording
