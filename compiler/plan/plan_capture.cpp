#include <fmt/core.h>

#include <algorithm>

#include "compiler/plan/numeric_uses.h"
#include "compiler/plan/plan.h"
#include "runtime/base/glob.h"

namespace dtq {
namespace {

using tree::Context;
using tree::Node;
using tree::Op;

// Works out what one clause reads.
class ClausePlanner {
 public:
  ClausePlanner(const tree::Clause& clause, const Environment& environment, const NumericUses& uses,
                Warnings& warnings, Program& program)
      : clause_(clause),
        environment_(environment),
        uses_(uses),
        warnings_(warnings),
        string_size_(program.options.longest_string()),
        plan_(program.plan) {
    for (const tree::Description& description : clause.descriptions) {
      // A source may yet add a probe that it matches.
      fires_on_trace_ |= description.probes.empty() && environment.trace;
      for (const ProbeId id : description.probes) {
        probes_.push_back(&environment.catalogue[id]);
        fires_on_trace_ |= probes_.back()->signature != environment.catalogue.own_signature();
      }
    }
  }

  // `names_probes` is whether output may come with a line that has the probe and the CPU.
  Heat plan(ClauseSpec& spec, bool names_probes) {
    spec.script = clause_.descriptions[0].location.file->name();
    const Node* predicate = clause_.predicate;
    if (predicate != nullptr && predicate->is_constant() && predicate->value == 0) {
      return Heat::never;
    }
    if (predicate != nullptr) {
      visit(*predicate, false);
    }
    visit(*clause_.body, false);
    if (names_probes && (prints_ || clause_.has_default_action)) {
      add_column({"cpu"}, clause_.body->location);
    }
    for (const tree::Description& description : clause_.descriptions) {
      check_clock(description);
      if ((acts_ || clause_.has_default_action) && description.probes != std::vector{end_probe}) {
        plan_.acts_before_end = true;
        plan_.acts_midway |= description.probes != std::vector{begin_probe};
      }
      spec.enablings.push_back(plan_.enablings.size());
      plan_.enablings.push_back({description.pattern, columns_, reads_memory_, numeric_columns_});
      plan_.enablings.back().is_library = clause_.is_library;
    }
    // A library's clauses do little but call functions, which optimising does not speed up.
    return fires_on_trace_ && !clause_.is_library ? Heat::hot : Heat::cold;
  }

 private:
  void visit(const Node& node, bool is_numeric) {
    if (node.op == Op::field) {
      plan_field(node, is_numeric);
    } else if (node.op == Op::literal && node.name.size() > string_size_ && !clause_.is_library) {
      warnings_.add(node.location, fmt::format("this string is cut to {} bytes", string_size_),
                    "raise that with -x strsize");
    } else if (node.op == Op::context) {
      plan_context(node);
    } else if (node.op == Op::call) {
      plan_call(node);
    } else if (node.op == Op::dereference || node.op == Op::string_at || node.op == Op::bytes_at) {
      reads_memory_ = true;
    }
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      visit(node[i], uses_.is_numeric(node, i, is_numeric));
    }
  }

  void plan_field(const Node& node, bool is_numeric) {
    const auto has_it = [&](const Probe* probe) {
      return probe->signature->find(node.name) != nullptr;
    };
    if (!is_implicit_field(node.name) && !probes_.empty() &&
        std::ranges::none_of(probes_, has_it)) {
      const std::string stacks = node.name == "stack" ? "kernel stacks" : "user stacks";
      const std::string what = node.type.is_stack() ? stacks : "`" + node.name + "`";
      refuse(node.location, what + " for these probes", node.name);
    }
    const Column column = add_column({node.name, tree::column_type(node)}, node.location);
    // A double may be an integer in some of the probes.
    const auto is_integer = [&](const Field& field) {
      return field.name == node.name && column_type(field.type) == FieldType::int64;
    };
    if (node.type.is_real() && std::ranges::any_of(probes_, [&](const Probe* probe) {
          return std::ranges::any_of(probe->signature->fields, is_integer);
        })) {
      add_column({node.name}, node.location);
    }
    numeric_columns_ |= is_numeric ? column.mask() : 0;
    plan_.reads_cpu_time |= node.name == "vtimestamp";
  }

  Column add_column(const Field& field, const Location& where) {
    Column column = plan_.column(field);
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
    acts_ |= node.builtin->perform != nullptr;
    prints_ |= node.builtin->perform != nullptr && node.builtin->effect != Effect::asserts;
    plan_.reads_lines |= node.builtin->name == "uline";
    if (node.builtin->effect == Effect::reads_symbols) {
      plan_.reads_symbols = true;
      return;
    }
    reads_memory_ |= node.builtin->evaluate != nullptr &&
                     std::ranges::any_of(node.operands, [](const Node* operand) {
                       return operand->type.is(TypeKind::pointer);
                     });
    if (node.builtin->effect != Effect::copies_in) {
      return;
    }
    reads_memory_ = true;
    const auto has_it = [](const Probe* probe) { return probe->signature->has_memory; };
    const auto is_traced = [&](const Probe* probe) {
      return probe->signature != environment_.catalogue.own_signature();
    };
    if (std::ranges::any_of(probes_, is_traced) && std::ranges::none_of(probes_, has_it)) {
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
      if (rate && name.starts_with("profile-") && is_literal(name) &&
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
  const NumericUses& uses_;
  Warnings& warnings_;
  std::size_t string_size_;
  CapturePlan& plan_;
  std::vector<const Probe*> probes_;
  bool fires_on_trace_ = false;
  bool acts_ = false;
  bool prints_ = false;
  bool reads_memory_ = false;
  ColumnMask columns_ = 0;
  ColumnMask numeric_columns_ = 0;
};

// printa() names its keys as it prints them.
bool names_addresses(const Action& action) {
  return action.format && !action.aggregations.empty() &&
         std::ranges::any_of(action.format->conversions, [](const Conversion& conversion) {
           return conversion.letter == 'a' || conversion.letter == 'A';
         });
}

}  // namespace

void plan_capture(const tree::Script& script, const Environment& environment, Warnings& warnings,
                  Plan& plan) {
  Program& program = plan.program;
  const NumericUses uses(script);
  // Optimising takes about a millisecond for every five operations, and more as they grow.
  std::size_t operations_left = 5'000;
  const bool names_probes =
      !program.options.quiet || std::ranges::any_of(script.actions, [](const Action& action) {
        return action.builtin->name == "setopt";
      });
  for (const tree::Clause& clause : script.clauses) {
    ClausePlanner planner(clause, environment, uses, warnings, program);
    Heat heat = planner.plan(program.clauses.emplace_back(), names_probes);
    constexpr std::size_t dispatch_weight = 20;
    const std::size_t weight = dispatch_weight + clause.body->weight +
                               (clause.predicate != nullptr ? clause.predicate->weight : 0);
    if (heat == Heat::hot && weight > operations_left) {
      heat = Heat::cold;
    }
    operations_left -= heat == Heat::hot ? weight : 0;
    plan.heat.push_back(heat);
  }
  program.plan.reads_symbols |= std::ranges::any_of(script.actions, names_addresses);
  program.plan.reads_lines |= program.options.source_lines;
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
