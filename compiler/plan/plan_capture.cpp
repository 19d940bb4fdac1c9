#include <fmt/core.h>

#include <algorithm>

#include "compiler/plan/plan.h"

namespace dtq {
namespace {

using tree::Context;
using tree::Node;
using tree::Op;

// Whether an operand's value matters as a number, and not merely as an address to keep, to move,
// to read from or to test for NULL.
bool is_numeric_use(const Node& parent, std::size_t position, bool is_parent_numeric) {
  switch (parent.op) {
    case Op::retype:
    case Op::assign:
      return is_parent_numeric;
    case Op::narrow:
      return is_parent_numeric || parent.type->size < sizeof(Word);
    case Op::conditional:
    case Op::sequence:
      return is_parent_numeric && (parent.op == Op::sequence || position > 0);
    case Op::string_at:
    case Op::dereference:
      return false;
    case Op::call:
      return parent.builtin->effect != Effect::copies_in || position > 0;
    case Op::arithmetic:
      if (parent.arithmetic == tree::Arithmetic::add) {
        return is_parent_numeric;
      }
      return parent.arithmetic < tree::Arithmetic::equal || !parent[1].is_constant() ||
             parent[1].value != 0;
    default:
      return true;
  }
}

// Works out what one clause reads.
class ClausePlanner {
 public:
  ClausePlanner(const tree::Clause& clause, const Environment& environment, Warnings& warnings,
                CapturePlan& plan)
      : clause_(clause), environment_(environment), warnings_(warnings), plan_(plan) {
    for (const tree::Description& description : clause.descriptions) {
      for (const ProbeId id : description.probes) {
        probes_.push_back(&environment.catalogue[id]);
        fires_on_trace_ |= probes_.back()->signature != environment.catalogue.own_signature();
      }
    }
  }

  Heat plan(ClauseSpec& spec) {
    const Node* predicate = clause_.predicate;
    if (predicate != nullptr && predicate->is_constant() && predicate->value == 0) {
      return Heat::never;
    }
    if (predicate != nullptr) {
      visit(*predicate, false);
    }
    visit(*clause_.body, false);
    if (prints_ || clause_.has_default_action) {
      add_column({"cpu"}, clause_.body->location);  // for the line that names the probe
    }
    for (const tree::Description& description : clause_.descriptions) {
      check_clock(description);
      spec.enablings.push_back(plan_.enablings.size());
      plan_.enablings.push_back({description.pattern, columns_, reads_memory_, numeric_columns_});
    }
    return fires_on_trace_ ? Heat::hot : Heat::cold;
  }

 private:
  void visit(const Node& node, bool is_numeric) {
    if (node.op == Op::field) {
      plan_field(node, is_numeric);
    } else if (node.op == Op::context) {
      plan_context(node);
    } else if (node.op == Op::call) {
      plan_call(node);
    } else if (node.op == Op::dereference || node.op == Op::string_at || node.op == Op::bytes_at) {
      reads_memory_ = true;
    }
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      visit(node[i], is_numeric_use(node, i, is_numeric));
    }
  }

  void plan_field(const Node& node, bool is_numeric) {
    const auto has_it = [&](const Probe* probe) {
      return probe->signature->find(node.name) != nullptr;
    };
    if (!is_implicit_field(node.name) && !probes_.empty() &&
        std::ranges::none_of(probes_, has_it)) {
      refuse(node.location, fmt::format("`{}` for these probes", node.name), node.name);
    }
    const Column column = add_column(
        {node.name, node.type.is_string() ? FieldType::string : FieldType::int64}, node.location);
    numeric_columns_ |= is_numeric ? column.mask() : 0;
  }

  Column add_column(const Field& field, const Location& where) {
    Column column = field.type == FieldType::string ? plan_.string_column(field.name)
                                                    : plan_.integer_column(field.name);
    if (!column) {
      if (plan_.columns.size() == max_columns) {
        fail(where, fmt::format("a script can read at most {} different fields", max_columns));
      }
      column = Column(plan_.columns.size());
      plan_.columns.push_back(field);
    }
    columns_ |= column.mask();
    return column;
  }

  void plan_context(const Node& node) {
    const auto context = static_cast<Context>(node.index);
    if (context == Context::timestamp || context == Context::walltimestamp) {
      require_time(node.location);
    }
    if (context == Context::walltimestamp && environment_.trace &&
        !environment_.trace->wall_clock_offset) {
      refuse(node.location, "the date and time of day", "walltimestamp");
    }
    plan_.reads_ids |= fires_on_trace_ && (context == Context::pid || context == Context::tid);
    plan_.reads_execname |= fires_on_trace_ && context == Context::execname;
  }

  void plan_call(const Node& node) {
    prints_ |= node.builtin->perform != nullptr;
    reads_memory_ |= node.builtin->evaluate != nullptr &&
                     std::ranges::any_of(node.operands, [](const Node* operand) {
                       return operand->type.is(TypeKind::pointer);
                     });
    if (node.builtin->effect != Effect::copies_in) {
      return;
    }
    reads_memory_ = true;
    const auto has_it = [](const Probe* probe) { return probe->signature->has_memory; };
    if (fires_on_trace_ && std::ranges::none_of(probes_, has_it)) {
      refuse(node.location, "the process's memory for these probes", "memory");
    }
  }

  void check_clock(const tree::Description& description) {
    const std::string& name = description.pattern.name;
    if (name.starts_with("tick-")) {
      require_time(description.location);
    }
    const std::optional<Time> period = name.starts_with("profile-")
                                           ? parse_interval(name.substr(name.find('-') + 1))
                                           : std::nullopt;
    for (const ProbeId id : description.probes) {
      const std::optional<std::uint64_t> rate = environment_.catalogue[id].sample_rate;
      if (rate && name.starts_with("profile-") && name.find_first_of("*?[") == std::string::npos &&
          period != parse_interval(std::to_string(*rate))) {
        warnings_.add(description.location,
                      *rate == 0
                          ? "this fires on the trace's samples, which have no fixed rate"
                          : fmt::format("this fires on the trace's samples, at {} Hz", *rate));
      }
    }
  }

  void require_time(const Location& where) {
    plan_.reads_timestamp = true;
    if (environment_.trace && !environment_.trace->has_timestamps) {
      refuse(where, "timestamps", "timestamp");
    }
  }

  [[noreturn]] void refuse(const Location& where, std::string_view what,
                           std::string_view key) const {
    const std::string advice = environment_.advice(key);
    fail(where, fmt::format("this {} does not hold {}", environment_.trace->format, what),
         advice.empty() ? fmt::format("no such trace does; `recorded(\"{}\")` tests for it", key)
                        : advice);
  }

  const tree::Clause& clause_;
  const Environment& environment_;
  Warnings& warnings_;
  CapturePlan& plan_;
  std::vector<const Probe*> probes_;
  bool fires_on_trace_ = false;
  bool prints_ = false;
  bool reads_memory_ = false;
  ColumnMask columns_ = 0;
  ColumnMask numeric_columns_ = 0;
};

}  // namespace

void plan_capture(const tree::Script& script, const Environment& environment, Warnings& warnings,
                  Plan& plan) {
  Program& program = plan.program;
  for (const tree::Clause& clause : script.clauses) {
    ClausePlanner planner(clause, environment, warnings, program.plan);
    plan.heat.push_back(planner.plan(program.clauses.emplace_back()));
  }
  for (const Tick& tick : script.ticks) {
    const auto matches = [&](const Enabling& enabling) {
      return enabling.matches(environment.catalogue[tick.probe]);
    };
    if (std::ranges::any_of(program.plan.enablings, matches)) {
      program.ticks.push_back(tick);
    }
  }
}

}  // namespace dtq
