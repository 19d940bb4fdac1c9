#include <algorithm>
#include <array>
#include <set>

#include "driver/inspect/inspect.h"
#include "runtime/base/output/output_file.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/trace/arch/call_arguments.h"

namespace dtq {
namespace {

// The compiler works out a system call's named arguments from what its entry carries.
Signature as_scripts_see(const Catalogue& catalogue, ProbeId probe) {
  Signature signature = *catalogue[probe].signature;
  ProbeName name = catalogue[probe].name;
  name.name = "entry";
  const std::optional<ProbeId> entry = catalogue.find(name);
  std::erase(signature.fields, Field{narrow_call_field});
  if (name.provider != "syscall" || !entry) {
    return signature;
  }
  for (const CallParameter& argument : named_arguments_of(name.function)) {
    const bool is_string = argument.type->is_string();
    if (!is_string || catalogue[*entry].signature->has_memory) {
      signature.fields.push_back({"args->" + std::string(argument.name),
                                  is_string ? FieldType::string : FieldType::int64});
    }
  }
  return signature;
}

void append_details(std::string& out, const Signature& signature) {
  out += "\n\tArgument Types\n";
  for (std::size_t i = 0; i < signature.argument_types.size(); ++i) {
    append(out, "\t\targs[{}]: {}\n", i, visible(signature.argument_types[i]));
  }
  out += signature.argument_types.empty() ? "\t\tNone\n" : "";

  out += "\n\tFields\n";
  constexpr std::array type_names = {"int64_t", "uint64_t", "string", "double"};
  for (const Field& field : signature.fields) {
    append(out, "\t\t{}: {}\n", visible(field.name),
           type_names[static_cast<std::size_t>(field.type)]);
  }
  out += signature.has_memory ? "\t\tmemory, for copyinstr()\n\n" : "\n";
}

}  // namespace

std::string probe_list(const Catalogue& catalogue, std::span<const Enabling> enablings,
                       bool with_fields) {
  std::set<ProbeId> probes;
  for (const Enabling& enabling : enablings) {
    const std::vector<ProbeId> matches = enabling.matches_in(catalogue);
    probes.insert(matches.begin(), matches.end());
  }
  // The fields of dtq's own probes would only stand before those of the trace.
  const auto is_own = [&](ProbeId probe) {
    return catalogue[probe].signature == catalogue.own_signature();
  };
  const bool are_all_own = std::ranges::all_of(probes, is_own);
  constexpr const char* row = "{:>5} {:>10} {:>17} {:>33} {}\n";
  std::string out = fmt::format(row, "ID", "PROVIDER", "MODULE", "FUNCTION", "NAME");
  for (const ProbeId probe : probes) {
    const ProbeName& name = catalogue[probe].name;
    append(out, row, probe, visible(name.provider), visible(name.module), visible(name.function),
           visible(name.name));
    if (with_fields && (are_all_own || !is_own(probe))) {
      append_details(out, as_scripts_see(catalogue, probe));
    }
  }
  return out;
}

}  // namespace dtq
